package wallwalk;

import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes one op's typed call, and its direct call if it has one, and lists the keys of their results. */
record Calls(Zone zone, Answer keys) {
    Object answer() {
        return switch (keys.get("op").text()) {
            case "batch" -> object("answers", zone.batch(keys.get("do").list(Dispatch::read)));
            case "sight_many" -> sightMany();
            case "raycast_many" -> castMany();
            default -> object("", zone.apply(Dispatch.read(keys)), "direct", direct());
        };
    }

    private Object direct() {
        return switch (keys.get("op").text()) {
            case "step" -> partly(walker().step(keys.get("from").place(), keys.get("dir").direction()), to -> object("to", to));
            case "slide" -> partly(walker().slide(keys.get("from").point(), keys.get("by").point()), it -> object(
                    "to", it.to(), "grounded", it.isGrounded(), "met", it.met(), "face", it.face(), "piece", it.piece(),
                    "on", it.on(), "door", it.door()));
            case "ground" -> partly(walker().ground(keys.get("at").place()), to -> object("to", to));
            case "sight" -> partly(zone.sight(keys.get("from").point(), keys.get("to").point()), it -> object("clear", it));
            case "surfaces" -> partly(walker().surfaces(keys.get("at").tile()), all -> object(
                    "heights", all.stream().map(Surface::height).toList(), "exits", all.stream().map(Surface::exits).toList()));
            case "path" -> keys.has("costs") ? null : partly(walker().path(keys.get("from").place(), goal(), options()), it -> object(
                    "outcome", it.result(), "cost", it.cost(), "steps", it.steps(), "attack", it.attack(),
                    "breaks", it.breaks().stream().map(Route.Break::piece).toList(),
                    "break_steps", it.breaks().stream().map(Route.Break::step).toList()));
            default -> null;
        };
    }

    private Walker walker() {
        Answer mover = keys.get("mover");
        return zone.walker(keys.get("body").body(), !keys.has("mover") ? Mover.ANYONE : new Mover(
                mover.get("id").orNull(Answer::id), mover.get("groups").list(Answer::id),
                !mover.has("opens_doors") || mover.is("opens_doors")));
    }

    private Goal goal() {
        if (keys.has("see")) {
            return Goal.sight(keys.get("see").point(), keys.get("range").number());
        } else if (keys.has("beside")) {
            return Goal.beside(keys.get("beside").place());
        }
        return keys.has("piece") ? Goal.piece(keys.get("piece").piece()) : Goal.place(keys.get("to").place());
    }

    private PathOptions options() {
        PathOptions options = PathOptions.DEFAULT.withPartial(keys.is("partial"));
        options = keys.has("budget") ? options.withBudget(keys.get("budget").integer()) : options;
        return keys.has("break") ? options.withBreakPrice(keys.get("break").number()) : options;
    }

    private Object sightMany() {
        byte[] results = new byte[rays().length / 6];
        zone.getRays().sightMany(rays(), results);
        return object("results", IntStream.range(0, results.length).mapToObj(ray -> results[ray]).toList());
    }

    private Object castMany() {
        double[] hits = new double[rays().length];
        long[] pieces = new long[hits.length / 6];
        StopAt stopAt = keys.has("stop_at") ? keys.get("stop_at").word(StopAt.class) : StopAt.SIGHT;
        zone.getRays().castMany(rays(), stopAt, keys.is("include_end"), hits, pieces);
        return object("hits", Arrays.stream(hits).boxed().toList(), "pieces", Arrays.stream(pieces).boxed().toList());
    }

    private double[] rays() {
        return keys.get("rays").list(Answer::number).stream().mapToDouble(number -> number).toArray();
    }

    private static <T> Object partly(Outcome<T> outcome, Function<T, Object> keys) {
        return object("why", outcome.getWhy(), "", outcome.isOk() ? keys.apply(outcome.getValue()) : null);
    }

    /** Takes keys and values in turn. A value with no key has keys of its own. */
    private static Map<Object, Object> object(Object... all) {
        Map<Object, Object> object = new HashMap<>();
        for (int at = 0; at < all.length; at += 2) {
            if (!all[at].equals("")) {
                object.put(all[at], plain(all[at + 1]));
            } else if (plain(all[at + 1]) instanceof Map<?, ?> inner) {
                object.putAll(inner);
            }
        }
        return object;
    }

    private static Object plain(Object value) {
        if (value instanceof Outcome<?> it) {
            return object("ok", it.isOk(), "why", it.getWhy(), "", it.getValue());
        } else if (value instanceof List<?> items) {
            return items.stream().map(Calls::plain).toList();
        } else if (value instanceof Map<?, ?> named) {
            return object(named.entrySet().stream().flatMap(it -> Arrays.stream(new Object[] {it.getKey(), it.getValue()})).toArray());
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        } else if (value instanceof Flood.Run it) {
            return List.of(it.tile().x(), it.tile().y(), it.bottom(), it.top());
        } else if (value instanceof Perception.Pair it) {
            return List.of(it.observer(), it.target());
        } else if (value instanceof Door door) {
            return door.args().toMap();
        }
        Object[] keys = Dispatch.keys(value);
        return keys != null ? object(keys) : value == null ? null : Args.plain("", value);
    }
}
