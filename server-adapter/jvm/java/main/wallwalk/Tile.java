package wallwalk;

/**
 * A column of voxels. Tile n covers from n up to n + 1.
 *
 * @param x east
 * @param y north
 */
public record Tile(int x, int y) implements Corner {}
