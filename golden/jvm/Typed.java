package wallwalk;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes one op's typed call, and writes its result as the op's answer. */
record Typed(Zone zone, Names names, Keys keys) {
    private static final Map<String, Object> OK = Map.of("ok", true);
    private static final Map<String, Object> NOT_OK = Map.of("ok", false);
    /** More ticks than this go through {@code apply}, which knows their limit. */
    private static final int MOST_TICKS = 10_000;

    Map<String, Object> call() {
        return switch (keys.take("op", Keys::text)) {
            case "flat" -> flat();
            case "load_chunk" -> loadChunk();
            case "terrain" -> change(edit(), done -> OK);
            case "place" -> change(Change.place(placement()), placed ->
                    with(OK, "id", Names.unsigned(placed.id().key()), "stability", placed.stability()));
            case "insert" -> change(Change.insert(insertion()), id -> with(OK, "id", Names.unsigned(id.key())));
            case "remove" -> change(Change.remove(piece()), done -> OK);
            case "damage" ->
                    change(Change.damage(piece(), keys.take("hp", Keys::integer)), hp -> with(OK, "hp", hp));
            case "repair" ->
                    change(Change.repair(piece(), keys.take("hp", Keys::integer)), hp -> with(OK, "hp", hp));
            case "upgrade" ->
                    change(Change.upgrade(piece(), keys.take("material", Keys::text)), Typed::stability);
            case "rotate" ->
                    change(Change.rotate(piece(), keys.take("turns", Keys::integer)), Typed::stability);
            case "door" -> change(door(), done -> OK);
            case "tick" -> tick();
            case "hash" -> Map.of("hash", String.format("%016x", keys.last(zone).hash()));
            case "surfaces" -> surfaces();
            case "step" -> step();
            case "ground" -> answer(walker().ground(keys.last(keys.take("at", Keys::place))),
                    to -> Map.of("to", row(to)), with(Map.of(), "to", null));
            case "path" -> path();
            case "sight" ->
                    answer(zone.sight(keys.take("from", Keys::point), keys.last(keys.take("to", Keys::point))),
                    clear -> Map.of("clear", clear), Map.of("clear", false));
            case "sight_many" -> sightMany();
            case "raycast_many" -> castMany();
            case "ghost" -> ghost();
            case "shelter" -> answer(zone.getElements().shelter(keys.last(keys.take("at", Keys::point))),
                    sheltered -> Map.of("sheltered", sheltered), Map.of("sheltered", false));
            case "ignite" -> answer(zone.getFire().ignite(keys.last(piece())), done -> OK, NOT_OK);
            case "douse" -> Map.of("out",
                    zone.getFire().douse(keys.last(keys.take("voxels", all -> Keys.list(all, Keys::voxel)))));
            case "rain" -> Map.of("out", keys.last(zone).getFire().rain());
            case "move" -> move();
            default -> throw new Keys.Untyped();
        };
    }

    private Map<String, Object> flat() {
        Tile from = keys.take("from", Keys::tile);
        Tile to = keys.take("to", Keys::tile);
        zone.getTerrain().flat(keys.last(keys.take("height", Keys::number)), from, to);
        return OK;
    }

    private Map<String, Object> loadChunk() {
        long revision = keys.take("revision", Keys::id, 0L);
        zone.getTerrain().loadChunk(keys.take("at", Keys::chunk), keys.last(keys.file()), revision);
        return OK;
    }

    private Change<Boolean> edit() {
        Matter matter = keys.take("block", word -> Keys.word(word, Matter.values()));
        Block block = new Block(matter, keys.take("fill", Keys::number, 1.0));
        return Change.terrain(keys.take("from", Keys::voxel), keys.take("to", Keys::voxel), block);
    }

    private Placement placement() {
        Placement piece = new Placement(keys.take("kind", Keys::text), keys.take("at", Keys::voxel));
        piece = keys.option(piece, "turns", Keys::integer, Placement::withTurns);
        piece = keys.option(piece, "yaw", Keys::number, Placement::withYaw);
        piece = keys.option(piece, "material", Keys::text, Placement::withMaterial);
        piece = keys.option(piece, "owner", Keys::id, Placement::withOwner);
        piece = keys.option(piece, "anchored", Keys::flag, Placement::withAnchored);
        piece = keys.option(piece, "protected", Keys::flag, Placement::withProtected);
        return keys.option(piece, "as", Keys::text, Placement::withName);
    }

    private Insertion insertion() {
        Insertion piece = keys.option(new Insertion(placement()), "hp", Keys::integer, Insertion::withHp);
        piece = keys.option(piece, "id", id -> new PieceId(Keys.id(id)), Insertion::withId);
        return keys.option(piece, "grounded", Keys::flag, Insertion::withGrounded);
    }

    private Change<Boolean> door() {
        return keys.has("open")
                ? Change.setOpen(piece(), keys.take("open", Keys::flag))
                : Change.setAccess(piece(), keys.take("access", word -> Keys.word(word, Access.values())));
    }

    private Map<String, Object> tick() {
        int count = keys.last(keys.take("n", Keys::integer, 1));
        int fell = IntStream.range(0, Keys.typed(count >= 0 && count <= MOST_TICKS ? (Integer) count : null))
                .map(tick -> zone.tick().fell()).sum();
        return Map.of("fell", fell, "pieces", zone.pieceCount());
    }

    private Map<String, Object> surfaces() {
        return answer(
                walker().surfaces(keys.last(keys.take("at", Keys::tile))),
                all -> Map.of("heights", each(all, Surface::height), "exits", each(all, Surface::exits)),
                Map.of("heights", List.of(), "exits", List.of()));
    }

    private Map<String, Object> step() {
        Walker walker = walker();
        Place from = keys.take("from", Keys::place);
        Direction direction = keys.last(keys.take("dir", Keys::direction));
        double height = walker.stepHeight(from.x(), from.y(), from.height(), direction);
        return Double.isNaN(height)
                ? with(NOT_OK, "why",
                        Keys.word(walker.stepRefusal(from.x(), from.y(), from.height(), direction)))
                : with(OK, "to", List.of(from.x() + direction.getDx(), from.y() + direction.getDy(), height));
    }

    private Map<String, Object> move() {
        long id = keys.take("id", Keys::id);
        Refusal why = zone.getEntities().step(id, keys.last(keys.take("dir", Keys::direction)));
        return why == null
                ? with(OK, "at", row(zone.getEntities().get(id).at()))
                : with(NOT_OK, "why", Keys.word(why));
    }

    private Map<String, Object> path() {
        PathOptions options = keys.option(PathOptions.DEFAULT, "budget", Keys::integer, PathOptions::withBudget);
        options = keys.option(options, "break", Keys::number, PathOptions::withBreakPrice);
        options = keys.option(options, "partial", Keys::flag, PathOptions::withPartial);
        Walker walker = walker();
        Place from = keys.take("from", Keys::place);
        return answer(walker.path(from, keys.last(goal()), options), this::route, Map.of("found", false));
    }

    private Goal goal() {
        if (keys.has("see")) {
            return Goal.sight(keys.take("see", Keys::point), keys.take("range", Keys::number));
        } else if (keys.has("beside")) {
            return Goal.beside(keys.take("beside", Keys::place));
        }
        return keys.has("piece") ? Goal.piece(piece()) : Goal.place(keys.take("to", Keys::place));
    }

    private Map<String, Object> route(Route route) {
        Map<String, Object> answer = Map.of("found", route.isFound(), "outcome", Keys.word(route.result()));
        if (route.result() != Route.Result.UNREACHABLE) {
            answer = with(answer, "cost", route.cost(), "steps", each(route.steps(), Typed::row));
            answer.put("breaks", each(route.breaks(), broken -> names.label(broken.piece())));
            answer.put("break_steps", each(route.breaks(), Route.Break::step));
        }
        return route.attack() == null ? answer : with(answer, "attack", names.label(route.attack()));
    }

    private Map<String, Object> sightMany() {
        double[] rays = keys.last(rays());
        byte[] results = new byte[rays.length / 6];
        zone.getRays().sightMany(rays, results);
        return Map.of("results", IntStream.range(0, results.length).mapToObj(ray -> results[ray]).toList());
    }

    private Map<String, Object> castMany() {
        double[] rays = rays();
        double[] hits = new double[rays.length];
        long[] pieces = new long[rays.length / 6];
        StopAt stopAt = keys.take("stop_at", word -> Keys.word(word, StopAt.values()), StopAt.SIGHT);
        zone.getRays()
                .castMany(rays, stopAt, keys.last(keys.take("include_end", Keys::flag, false)), hits, pieces);
        return Map.of(
                "hits", Arrays.stream(hits).boxed().toList(),
                "pieces", Arrays.stream(pieces).mapToObj(Names::unsigned).toList());
    }

    private Map<String, Object> ghost() {
        Aim aim = new Aim(keys.take("kind", Keys::text), keys.take("from", Keys::point),
                keys.take("toward", Keys::point));
        aim = keys.option(aim, "turns", Keys::integer, Aim::withTurns);
        aim = keys.option(aim, "material", Keys::text, Aim::withMaterial);
        Ghost ghost = keys.has("by")
                ? zone.ghost(aim, keys.last(keys.take("by", Keys::id)))
                : zone.ghost(keys.last(aim));
        Voxel at = ghost.at();
        Map<String, Object> answer = with(NOT_OK, "at", at == null ? null : List.of(at.x(), at.y(), at.z()));
        if (ghost.isOk()) {
            return with(answer, "ok", true, "stability", ghost.stability());
        }
        return ghost.why() == null ? answer : with(answer, "why", Keys.word(ghost.why()));
    }

    private double[] rays() {
        return keys.take("rays", all -> Keys.list(all, Keys::number))
                .stream().mapToDouble(number -> number).toArray();
    }

    private PieceId piece() {
        return keys.take("piece", names::piece);
    }

    private Walker walker() {
        return zone.walker(keys.take("body", names::body, BodyId.DEFAULT),
                keys.take("mover", Keys::mover, Mover.ANYONE));
    }

    private <T> Map<String, Object> change(Change<T> change, Function<T, Map<String, Object>> write) {
        return answer(zone.apply(keys.last(keys.option(change, "by", Keys::id, Change::by))), write, NOT_OK);
    }

    private static <T> Map<String, Object> answer(
            Outcome<T> outcome, Function<T, Map<String, Object>> write, Map<String, Object> refused) {
        return outcome.isOk()
                ? write.apply(outcome.getValue())
                : with(refused, "why", Keys.word(outcome.getWhy()));
    }

    private static Map<String, Object> stability(double stability) {
        return with(OK, "stability", stability);
    }

    private static Map<String, Object> with(Map<String, Object> answer, Object... keysAndValues) {
        Map<String, Object> longer = new HashMap<>(answer);
        for (int at = 0; at < keysAndValues.length; at += 2) {
            longer.put((String) keysAndValues[at], keysAndValues[at + 1]);
        }
        return longer;
    }

    private static <T> List<Object> each(List<T> items, Function<T, Object> write) {
        return items.stream().map(write).toList();
    }

    private static List<Object> row(Place place) {
        return List.of(place.x(), place.y(), place.height());
    }
}
