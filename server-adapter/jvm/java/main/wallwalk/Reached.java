package wallwalk;

/**
 * A target that a blast can reach.
 *
 * @param index its index among the targets
 * @param distance in metres
 */
public record Reached(int index, double distance) {}
