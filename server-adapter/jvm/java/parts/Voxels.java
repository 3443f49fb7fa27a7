package wallwalk;

/**
 * A box of terrain in the game's own arrays, which are copied when it is loaded.
 *
 * @param from one corner
 * @param to the opposite corner, inclusive
 * @param order how the arrays run
 * @param blocks a block id for each voxel; see {@link Terrain#setPalette}
 * @param occupancy how full each is, unsigned; null if all are full
 * @param full the occupancy of a full voxel, up to 255
 */
public record Voxels(Voxel from, Voxel to, Order order, int[] blocks, byte @Nullable [] occupancy, int full) {
    /**
     * A box whose voxels are all full.
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     * @param order how the array runs
     * @param blocks a block id for each voxel
     */
    public Voxels(Voxel from, Voxel to, Order order, int[] blocks) {
        this(from, to, order, blocks, null, 255);
    }

    long load(Zone zone, boolean isQueued) {
        Args layout = Args.NONE.with("from", from).with("to", to).with("order", order).with("full", full);
        byte[] json = Native.utf8(layout.toString());
        return zone.handle.use(pointer -> Native.loadBox(pointer, json, blocks, occupancy, isQueued));
    }
}
