package wallwalk;

/**
 * A voxel of terrain.
 *
 * @param matter what it holds
 * @param fill how high that reaches, from 0 to 1
 */
public record Block(Matter matter, double fill) {}
