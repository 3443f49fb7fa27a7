package wallwalk;

/** What a voxel of terrain holds. */
public enum Matter {
    /** Nothing. */
    AIR,
    /** Bodies wade in it, and sight passes. */
    WATER,
    /** Ground. */
    SOLID,
    /** Nothing stands in it, and sight passes. */
    LAVA
}
