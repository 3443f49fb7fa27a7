package wallwalk;

class Statement {
    /**
     * {@return a piece as its record states it}
     *
     * @param piece the record
     */
    public static Statement of(Piece piece) {
        return new Statement(Insertion.of(piece).args).withBurning(piece.isBurning());
    }
}
