package wallwalk;

import org.jspecify.annotations.Nullable;

/** A search that is carried on over several ticks. It sees the world as it was when it began. */
public final class Search implements AutoCloseable {
    private final Handle handle;

    Search(long pointer) {
        handle = new Handle.Exclusive("search", pointer, Native::freeSearch);
    }

    /**
     * {@return the route, or null if more work is needed}
     *
     * @param work about the number of places to look at now
     */
    public @Nullable Route advance(int work) {
        long[] words = handle.use(search -> Native.advance(search, work));
        return words.length == 0 ? null : Route.read(words).orThrow();
    }

    /** Frees the search, once the calls under way on other threads have returned. */
    @Override
    public void close() {
        handle.close();
    }
}
