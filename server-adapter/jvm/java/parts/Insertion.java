package wallwalk;

class Insertion {
    /**
     * {@return a piece as its record states it, under the same id} It is not alight.
     *
     * @param piece the record
     */
    public static Insertion of(Piece piece) {
        Insertion insertion = new Insertion(piece.placement()).withId(piece.id()).withHp(piece.hp())
                .withGrounded(piece.isGrounded()).withVersion((int) piece.version());
        Insertion held = piece.isForeign() ? insertion.withStability(piece.stability()) : insertion;
        return piece.door() == null ? held : held.withDoor(piece.door());
    }
}
