package wallwalk;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The names that a scenario gives its pieces and bodies, where a game would keep ids. */
final class Names {
    private final Zone zone;
    private final Deque<String> pieces = new ArrayDeque<>();
    private final Map<String, BodyId> bodies = new HashMap<>();

    Names(Zone zone) {
        this.zone = zone;
    }

    void note(Map<?, ?> op, Map<?, ?> answer) {
        notePieces(op);
        if (answer.keySet().equals(Set.of("ok", "body"))) {
            if (op.get("name") instanceof String name) {
                bodies.put(fold(name), new BodyId(((Number) answer.get("body")).intValue()));
            } else {
                // The key is spelt some other way, so any name may have a new meaning.
                bodies.clear();
            }
        }
    }

    PieceId piece(Object piece) {
        return Keys.typed(piece instanceof String name ? zone.pieceNamed(name) : new PieceId(Keys.id(piece)));
    }

    BodyId body(Object body) {
        return Keys.typed(bodies.get(fold(Keys.text(body))));
    }

    /** A piece as answers list it: by its name if it has one. */
    Object label(PieceId piece) {
        String name =
                pieces.stream().filter(one -> piece.equals(zone.pieceNamed(one))).findFirst().orElse(null);
        return name == null ? unsigned(piece.key()) : name;
    }

    static BigInteger unsigned(long key) {
        return new BigInteger(Long.toUnsignedString(key));
    }

    private void notePieces(Object value) {
        if (value instanceof List<?> list) {
            list.forEach(this::notePieces);
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> {
                if (fold((String) key).equals("as") && item instanceof String name) {
                    pieces.addFirst(name);
                }
                notePieces(item);
            });
        }
    }

    private static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace('-', '_');
    }
}
