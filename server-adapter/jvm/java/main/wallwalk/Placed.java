package wallwalk;

/**
 * A piece that was built.
 *
 * @param id its id
 * @param stability from 0 to 1
 */
public record Placed(PieceId id, double stability) {}
