package wallwalk;

/** A zone's terrain. These calls do their work before they return; the {@link Loader} does it on workers. */
public final class Terrain {
    private final Zone zone;

    Terrain(Zone zone) {
        this.zone = zone;
    }

    /**
     * Loads a box of any size and order.
     *
     * @param voxels the box
     */
    public void load(Voxels voxels) {
        voxels.load(zone, false);
    }

    /**
     * Sets a box of voxels to one block. Digging can undermine pieces.
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     * @param block what each voxel becomes
     * @return whether it was done
     */
    public Outcome<Boolean> edit(Voxel from, Voxel to, Block block) {
        return zone.apply(Change.terrain(from, to, block));
    }
}
