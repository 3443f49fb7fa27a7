package wallwalk;

import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers who sees whom. A pair is tested again when its time is up, when either moves to another tile, or
 * when something between them changes.
 */
public final class Perception implements AutoCloseable {
    /**
     * Someone who looks.
     *
     * @param id the game's own
     * @param stance where it stands
     * @param range in metres
     * @param toward the direction that it faces; null to see all round
     * @param cone the whole opening of its view in degrees, if it faces somewhere
     */
    public record Observer(long id, Stance stance, double range, @Nullable Point toward, double cone) {
        /**
         * Someone who sees all round.
         *
         * @param id the game's own
         * @param stance where it stands
         * @param range in metres
         */
        public Observer(long id, Stance stance, double range) {
            this(id, stance, range, null, 360);
        }
    }

    /**
     * Someone who may be seen.
     *
     * @param id the game's own
     * @param stance where it stands
     */
    public record Target(long id, Stance stance) {}

    /**
     * An observer and a target.
     *
     * @param observer the observer's id
     * @param target the target's id
     */
    public record Pair(long observer, long target) {}

    /**
     * Who sees whom.
     *
     * @param seen the pairs in which the observer sees the target
     * @param unloaded the pairs with unloaded ground between them
     */
    public record Survey(List<Pair> seen, List<Pair> unloaded) {}

    /**
     * How well the cache works.
     *
     * @param hits answers that it remembered
     * @param misses answers that took rays
     * @param pairs how many it holds
     * @param bytes the memory that they take
     */
    public record Stats(long hits, long misses, long pairs, long bytes) {}

    private final Handle handle;

    /** A cache that keeps an answer for 100 ticks, and holds 65,536 pairs. */
    public Perception() {
        this(Native.usualPerception());
    }

    /**
     * An empty cache.
     *
     * @param ticks how long it keeps an answer
     * @param maxPairs how many it holds
     */
    public Perception(int ticks, int maxPairs) {
        this(Native.newPerception(ticks, maxPairs));
    }

    private Perception(long pointer) {
        handle = new Handle.Exclusive("perception", pointer, Native::freePerception);
    }

    /**
     * {@return who sees whom}
     *
     * @param world one zone, or its snapshots in order
     * @param observers who looks
     * @param targets who may be seen
     */
    public Survey survey(World world, List<Observer> observers, List<Target> targets) {
        // What `survey` in sight.rs reads: ten numbers an observer, then five a target.
        DoubleBuffer numbers = DoubleBuffer.allocate(10 * observers.size() + 5 * targets.size());
        LongBuffer ids = LongBuffer.allocate(observers.size() + targets.size());
        for (Observer observer : observers) {
            Point toward = observer.toward == null ? new Point(0, 0, 0) : observer.toward;
            numbers.put(observer.stance.numbers()).put(observer.range);
            numbers.put(toward.x()).put(toward.y()).put(toward.z());
            numbers.put(observer.toward == null ? Double.POSITIVE_INFINITY : observer.cone);
            ids.put(observer.id);
        }
        for (Target target : targets) {
            numbers.put(target.stance.numbers());
            ids.put(target.id);
        }
        // The world is entered first, as it is for a game's hook, so that two threads cannot wait for each other.
        long[] found = world.handle.use(pointer ->
                handle.use(cache ->
                        Native.survey(cache, pointer, observers.size(), ids.array(), numbers.array())));
        Pair[] pairs = new Pair[found.length / 2];
        Arrays.setAll(pairs, index -> new Pair(found[1 + 2 * index], found[2 + 2 * index]));
        List<Pair> all = List.of(pairs);
        return new Survey(all.subList(0, (int) found[0]), all.subList((int) found[0], all.size()));
    }

    /** {@return the counts since it was made} */
    public Stats stats() {
        long[] counts = handle.use(Native::perceptionStats);
        return new Stats(counts[0], counts[1], counts[2], counts[3]);
    }

    /** Frees the cache, once the calls under way on other threads have returned. */
    @Override
    public void close() {
        handle.close();
    }
}
