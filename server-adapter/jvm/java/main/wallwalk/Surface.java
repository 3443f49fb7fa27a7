package wallwalk;

/**
 * Somewhere in a column that a body can stand.
 *
 * @param height in metres
 * @param exits a bit for each border that the mover cannot cross: east 1, north 2, west 4, south 8
 */
public record Surface(double height, int exits) {}
