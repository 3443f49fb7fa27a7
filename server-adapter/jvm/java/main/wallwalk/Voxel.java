package wallwalk;

/**
 * A cube of one metre.
 *
 * @param x east
 * @param y north
 * @param z up
 */
public record Voxel(int x, int y, int z) implements Corner {}
