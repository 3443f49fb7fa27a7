package wallwalk;

/** A "no" from the rules. Nothing has changed. */
public enum Refusal {
    /** The answer needs a column whose terrain is not loaded. */
    UNLOADED,
    /** Another piece holds a slot or the id that is needed. */
    TAKEN,
    /** Solid terrain reaches the top of every cell of the piece. */
    BURIED,
    /** The piece is not grounded and touches nothing that may hold it. */
    UNSUPPORTED,
    /** The piece's stability would be below its material's minimum. */
    WEAK,
    /** A claim or an owner forbids it. */
    DENIED,
    /** It is out of the builder's reach. */
    TOO_FAR,
    /** A fill would enter a body, or a wall would cut one. */
    OCCUPIED,
    /** The body has nowhere to stand there. */
    NO_SURFACE,
    /** Something is in the way. */
    BLOCKED,
    /** The piece or entity is gone, or never was. */
    GONE,
    /** What was to be changed has changed since the caller saw it. */
    STALE,
    /** The piece is marked as not to be damaged or removed by players. */
    PROTECTED,
    /** The piece is neither a door nor a hatch. */
    NOT_A_DOOR,
    /** The piece's material has no burn rate. */
    CANNOT_BURN,
    /** The builder cannot see the spot. */
    UNSEEN,
    /** Too many requests in too short a time. */
    RATE_LIMITED,
    /** The game's own hook said no. */
    VETOED,
    /** A coordinate is past the world's limits. */
    OUT_OF_RANGE,
    /** The body is not registered with this world. */
    UNKNOWN_BODY;

    private static final Refusal[] ALL = values();

    /** Core numbers them from 1, in this order. */
    static Refusal numbered(int number) {
        return ALL[number - 1];
    }

    /** {@return the reason as a phrase to show a player} */
    public String explain() {
        return Native.explain(this);
    }
}
