package wallwalk;

/** Where a step goes. */
public enum Direction {
    /** Toward y+. */
    NORTH("n", 0, 1),
    /** Toward x+ and y+. */
    NORTH_EAST("ne", 1, 1),
    /** Toward x+. */
    EAST("e", 1, 0),
    /** Toward x+ and y-. */
    SOUTH_EAST("se", 1, -1),
    /** Toward y-. */
    SOUTH("s", 0, -1),
    /** Toward x- and y-. */
    SOUTH_WEST("sw", -1, -1),
    /** Toward x-. */
    WEST("w", -1, 0),
    /** Toward x- and y+. */
    NORTH_WEST("nw", -1, 1),
    /** Up a ladder. */
    UP("up", 0, 0),
    /** Down a ladder. */
    DOWN("down", 0, 0);

    final String word;
    private final int dx;
    private final int dy;

    Direction(String word, int dx, int dy) {
        this.word = word;
        this.dx = dx;
        this.dy = dy;
    }

    /** {@return what the step adds to x} */
    public int getDx() {
        return dx;
    }

    /** {@return what the step adds to y} */
    public int getDy() {
        return dy;
    }
}
