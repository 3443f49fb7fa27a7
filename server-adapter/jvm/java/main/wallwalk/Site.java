package wallwalk;

/** Where and how a blueprint is built. */
public final class Site {
    final Args args;

    private Site(Args args) {
        this.args = args;
    }

    /**
     * On the ground, at whatever height that is.
     *
     * @param at the tile of the blueprint's origin
     */
    public Site(Tile at) {
        this(Args.NONE.with("at", at));
    }

    /**
     * At a stated height.
     *
     * @param at the blueprint's origin
     */
    public Site(Voxel at) {
        this(Args.NONE.with("at", at));
    }

    /**
     * {@return a copy that is turned}
     *
     * @param turns quarter turns, of which one takes east to south
     */
    public Site withTurns(int turns) {
        return new Site(args.with("turns", turns));
    }

    /**
     * {@return a copy with an owner}
     *
     * @param owner a player or a group
     */
    public Site withOwner(long owner) {
        return new Site(args.with("owner", owner));
    }

    /**
     * {@return a copy that takes no damage, and that players may not remove}
     *
     * @param isProtected false by default
     */
    public Site withProtected(boolean isProtected) {
        return new Site(args.with("protected", isProtected));
    }

    /**
     * {@return a copy that gets foundations and doorsteps on uneven ground, or does not}
     *
     * @param addsFootings true by default
     */
    public Site withFootings(boolean addsFootings) {
        return new Site(args.with("footings", addsFootings));
    }
}
