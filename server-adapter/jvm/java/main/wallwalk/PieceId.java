package wallwalk;

/**
 * Names a piece. The id of one that is gone is refused as {@link Refusal#GONE}.
 *
 * @param key the world's or the game's own number, with all 64 bits in use
 */
public record PieceId(long key) {}
