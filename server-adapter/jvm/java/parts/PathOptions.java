package wallwalk;

class PathOptions {
    /** Breaks nothing, gives no partial path, and has a budget of a million. */
    public static final PathOptions DEFAULT = new PathOptions(Args.NONE);
}
