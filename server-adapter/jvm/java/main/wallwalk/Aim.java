package wallwalk;

/** Where a builder points, and with what piece. */
public final class Aim {
    final Args args;

    private Aim(Args args) {
        this.args = args;
    }

    /**
     * A piece of the kind's own material, not turned.
     *
     * @param kind the kind's name
     * @param from the builder's eye
     * @param toward a direction of any length
     */
    public Aim(String kind, Point from, Point toward) {
        this(Args.NONE.with("kind", kind).with("from", from).with("toward", toward));
    }

    /**
     * {@return a copy that is turned}
     *
     * @param turns quarter turns, of which one takes east to south
     */
    public Aim withTurns(int turns) {
        return new Aim(args.with("turns", turns));
    }

    /**
     * {@return a copy at the quarter turn nearest to a yaw, in place of {@link #withTurns}}
     *
     * @param radians the angle
     */
    public Aim withYaw(double radians) {
        return new Aim(args.with("yaw", radians));
    }

    /**
     * {@return a copy in another material than the kind's own}
     *
     * @param material the material's name
     */
    public Aim withMaterial(String material) {
        return new Aim(args.with("material", material));
    }

    /**
     * {@return a copy with an owner}
     *
     * @param owner a player or a group
     */
    public Aim withOwner(long owner) {
        return new Aim(args.with("owner", owner));
    }
}
