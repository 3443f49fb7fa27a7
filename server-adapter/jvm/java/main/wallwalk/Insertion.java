package wallwalk;

/** A piece as the game's own protocol or database states it. */
public final class Insertion {
    final Args args;

    private Insertion(Args args) {
        this.args = args;
    }

    /**
     * A whole piece under an id that the world hands out.
     *
     * @param placement what and where
     */
    public Insertion(Placement placement) {
        this(placement.args);
    }

    /**
     * {@return a piece as its record states it, under the same id} It is not alight, and its version
     * starts again.
     *
     * @param piece the record
     */
    public static Insertion of(Piece piece) {
        Placement placement = new Placement(piece.kind(), piece.at()).withTurns(piece.turns())
                .withMaterial(piece.material()).withAnchored(piece.isAnchored())
                .withProtected(piece.isProtected());
        Placement owned = piece.owner() == null ? placement : placement.withOwner(piece.owner());
        Insertion insertion = new Insertion(owned).withId(piece.id()).withHp(piece.hp())
                .withGrounded(piece.isGrounded());
        return piece.door() == null ? insertion : insertion.withDoor(piece.door());
    }

    /**
     * {@return a copy under the game's own id}
     *
     * @param id any key that no other piece has
     */
    public Insertion withId(PieceId id) {
        return new Insertion(args.with("id", id));
    }

    /**
     * {@return a copy that is grounded even if the loaded terrain does not show it}
     *
     * @param isGrounded false by default
     */
    public Insertion withGrounded(boolean isGrounded) {
        return new Insertion(args.with("grounded", isGrounded));
    }

    /**
     * {@return a copy that is damaged}
     *
     * @param hp from 1 to its full HP
     */
    public Insertion withHp(int hp) {
        return new Insertion(args.with("hp", hp));
    }

    /**
     * {@return a copy of a door or a hatch in some state}
     *
     * @param door by default closed and public
     */
    public Insertion withDoor(Door door) {
        return new Insertion(args.with("open", door.open()).with("access", door.access()));
    }
}
