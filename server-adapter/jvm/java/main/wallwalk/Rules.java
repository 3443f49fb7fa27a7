package wallwalk;

/** Changes to what a zone asks of builders and how it plans for mobs. What is not set stays as it is. */
public final class Rules {
    final Args args;

    private Rules(Args args) {
        this.args = args;
    }

    /** No changes. */
    public Rules() {
        this(Args.NONE);
    }

    /**
     * {@return a copy in which a builder must see the spot}
     *
     * @param mustSee false in a new zone
     */
    public Rules withMustSee(boolean mustSee) {
        return new Rules(args.with("must_see", mustSee));
    }

    /**
     * {@return a copy in which a piece may not touch another owner's}
     *
     * @param keepApart false in a new zone
     */
    public Rules withKeepApart(boolean keepApart) {
        return new Rules(args.with("keep_apart", keepApart));
    }

    /**
     * {@return a copy in which a mob's plan takes effect this long after it was asked for}
     *
     * @param ticks the time that the workers have
     */
    public Rules withSearchDelay(int ticks) {
        return new Rules(args.with("search_delay", ticks));
    }

    /**
     * {@return a copy in which plans begin only once in this many ticks} Each beginning takes a snapshot, so a
     * longer period is cheaper in a world that changes all over in every tick.
     *
     * @param ticks from 1, the default, to 100
     */
    public Rules withSearchPeriod(int ticks) {
        return new Rules(args.with("search_period", ticks));
    }

    /**
     * {@return a copy with the most plans that begin in a tick}
     *
     * @param searches the rest wait their turn
     */
    public Rules withSearchesPerTick(int searches) {
        return new Rules(args.with("searches_per_tick", searches));
    }
}
