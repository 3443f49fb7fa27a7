package wallwalk;

import java.util.List;

/** Shelter, rooms and water. These only ask: a flood changes nothing. */
public final class Elements {
    private final World world;

    Elements(World world) {
        this.world = world;
    }

    /**
     * {@return whether something that blocks water is above a point}
     *
     * @param at the point
     */
    public Outcome<Boolean> shelter(Point at) {
        return world.ask(Args.op("shelter").with("at", at)).outcome("sheltered", Answer::flag);
    }

    /**
     * {@return whether a whole body is sheltered}
     *
     * @param stance the body
     */
    public Outcome<Boolean> shelter(Stance stance) {
        Args op = Args.op("shelter").with("place", stance.at()).with("body", stance.body());
        return world.ask(op).outcome("sheltered", Answer::flag);
    }

    /**
     * {@return whether a point is in an enclosed room}
     *
     * @param at a point in the air of the room
     * @param maxTiles the largest room to consider
     */
    public Outcome<Room> room(Point at, int maxTiles) {
        return world.ask(Args.op("room").with("at", at).with("max_tiles", maxTiles)).outcome(answer -> new Room(
                answer.is("enclosed"), answer.has("tiles") ? answer.get("tiles").places() : List.of(),
                answer.get("leak").orNull(Answer::place)));
    }

    /**
     * {@return what water from a voxel would wet}
     *
     * @param from the source
     * @param level how high it rises, in metres
     * @param budget the most voxels to wet
     * @param probes voxels to ask about
     */
    public Outcome<Flood> flood(Voxel from, double level, int budget, List<Voxel> probes) {
        Args op = Args.op("flood").with("from", from).with("level", level).with("budget", budget)
                .with("list", true);
        return world.ask(op.with("probe", probes)).outcome(answer -> new Flood(
                answer.get("voxels").integer(), answer.is("budget_hit"),
                answer.get("runs").list(run ->
                        new Flood.Run(run.tile(), run.get(2).number(), run.get(3).number())),
                answer.get("wet").list(Answer::flag)));
    }

    /**
     * {@return whether water can pass between two voxels, for the game's own simulation}
     *
     * @param from a voxel
     * @param to one that shares a face with it
     */
    public Outcome<Boolean> waterPasses(Voxel from, Voxel to) {
        return world.ask(Args.op("water_passes").with("from", from).with("to", to))
                .outcome("passes", Answer::flag);
    }
}
