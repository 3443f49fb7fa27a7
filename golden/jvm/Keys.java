package wallwalk;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** An op's keys, taken one by one as the arguments of a typed call. */
final class Keys {
    /** The op has no typed call, or does not fit it. Thrown before anything has changed. */
    static final class Untyped extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final List<String> DIRECTIONS =
            List.of("n", "ne", "e", "se", "s", "sw", "w", "nw", "up", "down");

    private final Map<Object, Object> left;
    private final byte[] data;

    Keys(Map<?, ?> op, byte[] data) {
        this.left = new HashMap<>(op);
        this.data = data;
    }

    boolean has(String key) {
        return left.containsKey(key);
    }

    <T> T take(String key, Function<Object, T> read) {
        return read.apply(typed(left.remove(key)));
    }

    <T> T take(String key, Function<Object, T> read, T otherwise) {
        return has(key) ? take(key, read) : otherwise;
    }

    /** The options, changed by a key if it is there. */
    <O, T> O option(O options, String key, Function<Object, T> read, BiFunction<O, T, O> with) {
        return has(key) ? with.apply(options, take(key, read)) : options;
    }

    byte[] file() {
        take("file", Keys::text);
        return data;
    }

    /** Gives back the last argument, if no key is left over. */
    <T> T last(T argument) {
        return typed(left.isEmpty() ? argument : null);
    }

    static <T> T typed(T value) {
        if (value == null) {
            throw new Untyped();
        }
        return value;
    }

    static String text(Object value) {
        return typed(value instanceof String text ? text : null);
    }

    static boolean flag(Object value) {
        return typed(value instanceof Boolean flag ? flag : null);
    }

    static int integer(Object value) {
        return typed(value instanceof Long whole && whole == whole.intValue()
                ? (Integer) whole.intValue()
                : null);
    }

    static long id(Object value) {
        BigInteger id = typed(value instanceof Long || value instanceof BigInteger
                ? new BigInteger(value.toString())
                : null);
        return typed(id.signum() >= 0 && id.bitLength() <= 64 ? id : null).longValue();
    }

    static double number(Object value) {
        return typed(value instanceof Number number ? number : null).doubleValue();
    }

    static <T> List<T> list(Object value, Function<Object, T> read) {
        return typed(value instanceof List<?> list ? list : null).stream().<T>map(read::apply).toList();
    }

    static <E extends Enum<E>> E word(Object value, E[] all) {
        return Arrays.stream(all).filter(one -> word(one).equals(value)).findFirst().orElseThrow(Untyped::new);
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static Direction direction(Object value) {
        return typed(DIRECTIONS.contains(value) ? Direction.values()[DIRECTIONS.indexOf(value)] : null);
    }

    static Tile tile(Object value) {
        List<?> row = row(value, 2);
        return new Tile(integer(row.get(0)), integer(row.get(1)));
    }

    static Voxel voxel(Object value) {
        List<?> row = row(value, 3);
        return new Voxel(integer(row.get(0)), integer(row.get(1)), integer(row.get(2)));
    }

    static ChunkAddress chunk(Object value) {
        Voxel at = voxel(value);
        return new ChunkAddress(at.x(), at.y(), at.z());
    }

    static Place place(Object value) {
        List<?> row = row(value, 3);
        return new Place(integer(row.get(0)), integer(row.get(1)), number(row.get(2)));
    }

    static Point point(Object value) {
        List<?> row = row(value, 3);
        return new Point(number(row.get(0)), number(row.get(1)), number(row.get(2)));
    }

    static Mover mover(Object value) {
        Keys keys = new Keys(typed(value instanceof Map<?, ?> map ? map : null), null);
        Long id = keys.take("id", Keys::id, null);
        List<Long> groups = keys.take("groups", list -> list(list, Keys::id), List.of());
        return new Mover(id, groups, keys.last(keys.take("opens_doors", Keys::flag, true)));
    }

    private static List<?> row(Object value, int length) {
        return typed(value instanceof List<?> row && row.size() == length ? row : null);
    }
}
