package wallwalk;

class Insertion {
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
}
