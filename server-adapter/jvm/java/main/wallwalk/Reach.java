package wallwalk;

import java.util.List;

/**
 * The places within some cost of a start.
 *
 * @param places cheapest first
 * @param costs one for each place
 * @param isComplete false if the budget ran out
 */
public record Reach(List<Place> places, List<Double> costs, boolean isComplete) {}
