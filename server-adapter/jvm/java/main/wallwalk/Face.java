package wallwalk;

/** The side of a shape that a ray met. */
public enum Face {
    /** Faces x+. */
    EAST,
    /** Faces y+. */
    NORTH,
    /** Faces x-. */
    WEST,
    /** Faces y-. */
    SOUTH,
    /** Faces up. */
    TOP,
    /** Faces down. */
    BOTTOM
}
