package wallwalk;

/** Who may open a door or a hatch. */
public enum Access {
    /** Any mover that opens doors. */
    PUBLIC,
    /** Its owner, and movers with the owner among their groups. */
    OWNER
}
