package wallwalk;

/**
 * An encoded chunk's address: its first voxel divided by its size.
 *
 * @param x east
 * @param y north
 * @param z up
 */
public record ChunkAddress(int x, int y, int z) {}
