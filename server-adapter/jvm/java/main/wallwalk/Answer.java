package wallwalk;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Any part of an operation's answer, read as the type that the caller knows it to be. */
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
        return ((List<?>) value).stream().map(item -> read.apply(new Answer(item, world))).toList();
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

    /** The outcome of a change that has nothing more to tell. */
    Outcome<Boolean> done() {
        return outcome(all -> true);
    }

    boolean flag() {
        return (Boolean) value;
    }

    /** A count, which core keeps unsigned, held to the largest int. */
    int integer() {
        return (int) Math.min(id(), Integer.MAX_VALUE);
    }

    long id() {
        return ((Number) value).longValue();
    }

    double number() {
        return ((Number) value).doubleValue();
    }

    String text() {
        return (String) value;
    }

    <E extends Enum<E>> E word(Class<E> type) {
        return Enum.valueOf(type, text().toUpperCase(Locale.ROOT));
    }

    /** Core gives a piece's name where it has one. */
    PieceId piece() {
        return value instanceof String name ? ((Zone) world).pieceNamed(name) : new PieceId(id());
    }

    List<PieceId> pieces() {
        return list(Answer::piece);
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
