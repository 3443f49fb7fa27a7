package wallwalk;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The keys of an operation, as an immutable chain in which the last value of a key counts. */
record Args(Args earlier, String key, Object value) {
    static final Args NONE = new Args(null, null, null);

    static Args op(String name) {
        return NONE.with("op", name);
    }

    Args with(String name, Object item) {
        return new Args(this, name, plain(name, item));
    }

    Args withAny(String name, Object itemOrNull) {
        return itemOrNull == null ? this : with(name, itemOrNull);
    }

    Args with(Args others) {
        return others == NONE ? this : new Args(with(others.earlier), others.key, others.value);
    }

    Args without(String name) {
        if (this == NONE) {
            return this;
        }
        return key.equals(name) ? earlier.without(name) : new Args(earlier.without(name), key, value);
    }

    Object get(String name) {
        return this == NONE ? null : key.equals(name) ? value : earlier.get(name);
    }

    Map<String, Object> toMap() {
        if (this == NONE) {
            return new LinkedHashMap<>();
        }
        Map<String, Object> map = earlier.toMap();
        map.put(key, value);
        return map;
    }

    @Override
    public String toString() {
        return Json.write(toMap());
    }

    /** A block id has all 32 bits in use. */
    static List<Long> unsigned(List<Integer> ids) {
        return ids.stream().map(Integer::toUnsignedLong).toList();
    }

    static long unsigned(int id) {
        return Integer.toUnsignedLong(id);
    }

    static Object plain(String name, Object item) {
        Objects.requireNonNull(item, name);
        if (item instanceof Double number && !Double.isFinite(number)) {
            throw new WallwalkException("`" + name + "` is " + number + ", not a finite number");
        } else if (item instanceof Long id && id < 0) {
            // Every long is an id or a revision, which core takes as unsigned.
            return new BigInteger(Long.toUnsignedString(id));
        } else if (item instanceof PieceId piece) {
            return plain(name, piece.key());
        } else if (item instanceof BodyId body) {
            return body.index();
        } else if (item instanceof Tile tile) {
            return List.of(tile.x(), tile.y());
        } else if (item instanceof Voxel voxel) {
            return List.of(voxel.x(), voxel.y(), voxel.z());
        } else if (item instanceof ChunkAddress at) {
            return List.of(at.x(), at.y(), at.z());
        } else if (item instanceof Map<?, ?> map) {
            return Map.copyOf(map);
        } else if (item instanceof Place place) {
            return List.of(place.x(), place.y(), plain(name, place.height()));
        } else if (item instanceof Point point) {
            return plain(name, List.of(point.x(), point.y(), point.z()));
        } else if (item instanceof Direction direction) {
            return Direction.WORDS.get(direction.ordinal());
        } else if (item instanceof Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT);
        } else if (item instanceof Args args) {
            return args.toMap();
        } else if (item instanceof Collection<?> items) {
            List<Object> list = new ArrayList<>(items.size());
            items.forEach(each -> list.add(plain(name, each)));
            return list;
        }
        return item;
    }
}
