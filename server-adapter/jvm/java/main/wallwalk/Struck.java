package wallwalk;

/**
 * A piece that a blast has hit.
 *
 * @param piece its id
 * @param damage what it was dealt
 * @param hp what is left; 0 if it is destroyed
 */
public record Struck(PieceId piece, int damage, int hp) {}
