package wallwalk;

/**
 * What a mob is doing.
 *
 * @param state its state
 * @param target the piece that it attacks
 */
public record Activity(State state, @Nullable PieceId target) {
}
