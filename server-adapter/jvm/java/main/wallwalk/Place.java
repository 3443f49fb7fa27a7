package wallwalk;

/**
 * Somewhere to stand. A rough height means the nearest surface within half a metre.
 *
 * @param x the tile's x
 * @param y the tile's y
 * @param height of the feet, in metres
 */
public record Place(int x, int y, double height) {}
