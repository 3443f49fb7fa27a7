package wallwalk;

/** How a search goes about its work. */
public final class PathOptions {
    /** Breaks nothing, gives no partial path, and has a budget of a million. */
    public static final PathOptions DEFAULT = new PathOptions(Args.NONE);

    final Args args;

    private PathOptions(Args args) {
        this.args = args;
    }

    /**
     * {@return a copy that plans through walls, doors and hatches}
     *
     * @param metresPerHp the detour that one HP is worth
     */
    public PathOptions withBreakPrice(double metresPerHp) {
        return new PathOptions(args.with("break", metresPerHp));
    }

    /**
     * {@return a copy that gives up after this much work}
     *
     * @param work about the number of places looked at
     */
    public PathOptions withBudget(int work) {
        return new PathOptions(args.with("budget", work));
    }

    /**
     * {@return a copy that leads as near as it can to a goal that is out of reach}
     *
     * @param isPartial false by default
     */
    public PathOptions withPartial(boolean isPartial) {
        return new PathOptions(args.with("partial", isPartial));
    }
}
