package wallwalk;

/** Which pieces stop a ray. Solid terrain always does. */
public enum StopAt {
    /** Those that block sight. */
    SIGHT,
    /** Those that block movement. */
    MOVEMENT,
    /** Any piece. */
    ANY
}
