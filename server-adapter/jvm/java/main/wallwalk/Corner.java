package wallwalk;

/** A tile or a voxel, for a call that takes either. */
public sealed interface Corner permits Tile, Voxel {}
