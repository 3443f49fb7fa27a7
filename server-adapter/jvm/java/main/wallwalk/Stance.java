package wallwalk;

/**
 * A body standing somewhere.
 *
 * @param at where it stands
 * @param body its measures
 */
public record Stance(Place at, BodyId body) {
    /**
     * The default body standing somewhere.
     *
     * @param at where it stands
     */
    public Stance(Place at) {
        this(at, BodyId.DEFAULT);
    }
}
