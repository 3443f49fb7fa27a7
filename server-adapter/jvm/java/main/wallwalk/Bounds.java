package wallwalk;

/**
 * A box of voxels.
 *
 * @param from its least corner
 * @param to its greatest corner, inclusive
 */
public record Bounds(Voxel from, Voxel to) {}
