package wallwalk;

/**
 * Names a body that {@link Zone#register} knows, in that zone and its later snapshots.
 *
 * @param index 0 for the default body, then in order of registering
 */
public record BodyId(int index) {
    /** The default body, which every world has. */
    public static final BodyId DEFAULT = new BodyId(0);
}
