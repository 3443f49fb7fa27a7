package wallwalk;

/** A piece to be built. */
public final class Placement {
    final Args args;

    private Placement(Args args) {
        this.args = args;
    }

    /**
     * A piece of the kind's own material, not turned, with no owner.
     *
     * @param kind the kind's name
     * @param at its origin cell
     */
    public Placement(String kind, Voxel at) {
        this(Args.NONE.with("kind", kind).with("at", at));
    }

    /**
     * {@return a copy that is turned}
     *
     * @param turns quarter turns, of which one takes east to south
     */
    public Placement withTurns(int turns) {
        return new Placement(args.with("turns", turns));
    }

    /**
     * {@return a copy at the quarter turn nearest to a yaw, in place of {@link #withTurns}}
     *
     * @param radians the angle
     */
    public Placement withYaw(double radians) {
        return new Placement(args.with("yaw", radians));
    }

    /**
     * {@return a copy in another material than the kind's own}
     *
     * @param material the material's name
     */
    public Placement withMaterial(String material) {
        return new Placement(args.with("material", material));
    }

    /**
     * {@return a copy with an owner}
     *
     * @param owner a player or a group
     */
    public Placement withOwner(long owner) {
        return new Placement(args.with("owner", owner));
    }

    /**
     * {@return a copy that stands whatever is under it}
     *
     * @param isAnchored false by default; for a level's author, never a player
     */
    public Placement withAnchored(boolean isAnchored) {
        return new Placement(args.with("anchored", isAnchored));
    }

    /**
     * {@return a copy that takes no damage, and that players may not remove}
     *
     * @param isProtected false by default
     */
    public Placement withProtected(boolean isProtected) {
        return new Placement(args.with("protected", isProtected));
    }

    /**
     * {@return a copy that JSON operations can refer to by a name}
     *
     * @param name replaces an earlier use of it
     */
    public Placement withName(String name) {
        return new Placement(args.with("as", name));
    }
}
