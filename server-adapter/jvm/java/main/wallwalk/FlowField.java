package wallwalk;

import org.jspecify.annotations.Nullable;

/** The way to one goal for a whole crowd, in the world as it was. Any number of threads may ask it. */
public final class FlowField implements AutoCloseable {
    private final Handle handle;

    FlowField(long pointer) {
        handle = new Handle.Shared("flow field", pointer, Native::freeFlow);
    }

    /**
     * {@return the next place, which at the goal is the same one; null if the field does not cover {@code at}}
     *
     * @param at where the mob stands
     */
    public @Nullable Place next(Place at) {
        double[] next = look(at);
        return next.length == 0 ? null : new Place((int) next[0], (int) next[1], next[2]);
    }

    /**
     * {@return the cost to the goal in metres; null if the field does not cover {@code at}}
     *
     * @param at where the mob stands
     */
    public @Nullable Double cost(Place at) {
        double[] next = look(at);
        return next.length == 0 ? null : next[3];
    }

    /**
     * {@return the whole way, with what it breaks; null if the field does not cover {@code from}}
     *
     * @param from where the mob stands
     */
    public @Nullable Route path(Place from) {
        long[] words = handle.use(field -> Native.flowPath(field, from.x(), from.y(), from.height()));
        return words.length == 0 ? null : Route.read(words).orThrow();
    }

    /** {@return false if the budget ran out before every start was covered} */
    public boolean isComplete() {
        return handle.use(Native::flowIsComplete);
    }

    /** Frees the field, once the calls under way on other threads have returned. */
    @Override
    public void close() {
        handle.close();
    }

    private double[] look(Place at) {
        return handle.use(field -> Native.flowNext(field, at.x(), at.y(), at.height()));
    }
}
