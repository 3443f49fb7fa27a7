package wallwalk;

import org.jspecify.annotations.Nullable;

/**
 * A body standing somewhere.
 *
 * @param at where it stands
 * @param body its measures
 * @param feet the middle of its feet if it is a character, and otherwise null
 */
public record Stance(Place at, BodyId body, @Nullable Point feet) {
    /**
     * A body in the middle of its tiles.
     *
     * @param at where it stands
     * @param body its measures
     */
    public Stance(Place at, BodyId body) {
        this(at, body, null);
    }

    /**
     * The default body standing somewhere.
     *
     * @param at where it stands
     */
    public Stance(Place at) {
        this(at, BodyId.DEFAULT);
    }

    /** What {@code stance} in sight.rs reads. */
    double[] numbers() {
        return feet == null
                ? new double[] {at.x(), at.y(), at.height(), body.index(), 0}
                : new double[] {feet.x(), feet.y(), feet.z(), body.index(), 1};
    }
}
