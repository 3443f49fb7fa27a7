package wallwalk;

/**
 * A point in metres, or a direction.
 *
 * @param x east
 * @param y north
 * @param z up
 */
public record Point(double x, double y, double z) {}
