package wallwalk;

import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Any part of an operation's answer, read as the type that the caller knows it to be. What is missing is 0 or empty. */
record Answer(Object value, World world) {
    Answer get(String key) {
        return new Answer(((Map<?, ?>) value).get(key), world);
    }

    Answer get(int index) {
        return new Answer(((List<?>) value).get(index), world);
    }

    boolean has(String key) {
        return get(key).value != null;
    }

    boolean is(String key) {
        return Boolean.TRUE.equals(get(key).value);
    }

    <T> T orNull(Function<Answer, T> read) {
        return value == null ? null : read.apply(this);
    }

    <T> List<T> list(Function<Answer, T> read) {
        return value == null ? List.of() : ((List<?>) value).stream().map(item -> read.apply(new Answer(item, world))).toList();
    }

    /** For lists that run side by side: {@code read} gets each item with its index. */
    <T> List<T> rows(BiFunction<Answer, Integer, T> read) {
        return IntStream.range(0, ((List<?>) value).size()).mapToObj(row -> read.apply(get(row), row)).toList();
    }

    <T> Map<String, T> map(Function<Answer, T> read) {
        Map<String, T> map = new TreeMap<>();
        ((Map<?, ?>) value).keySet().forEach(key -> map.put((String) key, read.apply(get((String) key))));
        return Collections.unmodifiableMap(map);
    }

    Refusal why() {
        return get("why").orNull(why -> why.word(Refusal.class));
    }

    /** The answer's reason if it has one, else what {@code read} makes of it. */
    <T> Outcome<T> outcome(Function<Answer, T> read) {
        return has("why") ? Outcome.refused(why()) : Outcome.of(read.apply(this));
    }

    <T> Outcome<T> outcome(String key, Function<Answer, T> read) {
        return outcome(all -> read.apply(get(key)));
    }

    boolean flag() {
        return Boolean.TRUE.equals(value);
    }

    /** A count, which core keeps unsigned, held to the largest int. */
    int integer() {
        return (int) Math.min(id(), Integer.MAX_VALUE);
    }

    long id() {
        return value == null ? 0 : ((Number) value).longValue();
    }

    double number() {
        return value == null ? 0 : ((Number) value).doubleValue();
    }

    String text() {
        return value == null ? "" : (String) value;
    }

    <E extends Enum<E>> E word(Class<E> type) {
        return Enum.valueOf(type, text().toUpperCase(Locale.ROOT));
    }

    /** Core gives a piece's name where it has one. */
    PieceId piece() {
        return value instanceof String name ? ((Zone) world).pieceNamed(name) : new PieceId(id());
    }

    BodyId body() {
        return new BodyId(integer());
    }

    int blockId() {
        return (int) id();
    }

    byte[] bytes() {
        return Base64.getDecoder().decode(text());
    }

    Direction direction() {
        return Direction.values()[Direction.WORDS.indexOf(text())];
    }

    Door door() {
        return has("open") ? new Door(is("open"), get("access").word(Access.class)) : null;
    }

    List<Integer> integers() {
        return list(Answer::integer);
    }

    Flood.Run run() {
        return new Flood.Run(tile(), get(2).number(), get(3).number());
    }

    Perception.Pair pair() {
        return new Perception.Pair(get(0).id(), get(1).id());
    }

    ChunkAddress address() {
        return new ChunkAddress(get(0).integer(), get(1).integer(), get(2).integer());
    }

    Corner corner() {
        return integers().size() == 2 ? tile() : voxel();
    }

    Tile tile() {
        return new Tile(get(0).integer(), get(1).integer());
    }

    Voxel voxel() {
        return new Voxel(get(0).integer(), get(1).integer(), get(2).integer());
    }

    Place place() {
        return new Place(get(0).integer(), get(1).integer(), get(2).number());
    }

    List<Place> places() {
        return list(Answer::place);
    }

    Point point() {
        return new Point(get(0).number(), get(1).number(), get(2).number());
    }
}
