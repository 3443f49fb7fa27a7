package wallwalk;

import java.util.ArrayList;
import java.util.Collections;

/**
 * The answer of a search.
 *
 * @param result how it ended
 * @param steps the places, both ends included; none if the goal is unreachable
 * @param cost in metres, with the price of what it breaks
 * @param breaks what must be destroyed on the way, in order
 * @param attack on a partial path, the piece to hit from its end before planning again
 */
public record Route(
        Result result, List<Place> steps, double cost, List<Break> breaks, @Nullable PieceId attack) {
    /**
     * A piece in the way.
     *
     * @param step the index of the place to strike from
     * @param piece what to destroy
     */
    public record Break(int step, PieceId piece) {}

    /** {@return whether the steps reach the goal} */
    public boolean isFound() {
        return result == Result.FOUND;
    }

    /** Reads what `pack` in path.rs wrote: a refusal's number alone, or a header, the steps and the breaks. */
    static Outcome<Route> read(long[] words) {
        if (words.length == 1) {
            return Outcome.refused(Refusal.numbered((int) words[0]));
        }
        List<Place> steps = new ArrayList<>((int) words[4]);
        List<Break> breaks = new ArrayList<>();
        int at = 5;
        for (; steps.size() < words[4]; at += 3) {
            steps.add(new Place((int) words[at], (int) words[at + 1], Double.longBitsToDouble(words[at + 2])));
        }
        for (; at < words.length; at += 2) {
            breaks.add(new Break((int) words[at], new PieceId(words[at + 1])));
        }
        return Outcome.of(new Route(
                Result.values()[(int) words[0]], Collections.unmodifiableList(steps),
                Double.longBitsToDouble(words[1]), Collections.unmodifiableList(breaks),
                words[2] == 0 ? null : new PieceId(words[3])));
    }
}
