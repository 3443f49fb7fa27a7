package wallwalk;

/** The measures that decide where something can walk. */
public final class Body {
    final Args args;

    private Body(Args args) {
        this.args = args;
    }

    /** The default body. */
    public Body() {
        this(Args.NONE);
    }

    /**
     * {@return a copy that needs this headroom}
     *
     * @param metres 2 by default
     */
    public Body withHeight(double metres) {
        return new Body(args.with("height", metres));
    }

    /**
     * {@return a copy that covers this many tiles east and north}
     *
     * @param tiles from 1, the default, to 4
     */
    public Body withWidth(int tiles) {
        return new Body(args.with("width", tiles));
    }

    /**
     * {@return a copy that walks bare terrain this steep}
     *
     * @param degrees 60 by default
     */
    public Body withSlope(double degrees) {
        return new Body(args.with("slope", degrees));
    }

    /**
     * {@return a copy that steps this far up or down on pieces}
     *
     * @param metres 0.5 by default
     */
    public Body withBuiltStep(double metres) {
        return new Body(args.with("built_step", metres));
    }

    /**
     * {@return a copy that stands in water this deep}
     *
     * @param metres 1 by default
     */
    public Body withWade(double metres) {
        return new Body(args.with("wade", metres));
    }

    /**
     * {@return a copy that jumps this far down where it cannot step}
     *
     * @param metres 0 by default
     */
    public Body withDrop(double metres) {
        return new Body(args.with("drop", metres));
    }

    /**
     * {@return a copy that uses ladders, or does not}
     *
     * @param climbs true by default
     */
    public Body withClimbs(boolean climbs) {
        return new Body(args.with("climbs", climbs));
    }
}
