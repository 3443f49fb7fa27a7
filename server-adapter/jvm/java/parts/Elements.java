package wallwalk;

/** Shelter, rooms and water. These only ask: a flood changes nothing. */
public final class Elements {
    private final World world;

    Elements(World world) {
        this.world = world;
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
}
