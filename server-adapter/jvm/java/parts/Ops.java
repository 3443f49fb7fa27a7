package wallwalk;

/**
 * Every operation under its own name, with all its keys and its whole answer. {@link Zone#apply(Op)} runs one.
 * Batches are {@link Zone#batch} and the calls of {@link Rays}.
 */
public final class Ops {
    private Ops() {}
}
