package wallwalk;

/**
 * A zone's terrain and pieces as they were at one moment. Any number of threads may ask it at once.
 *
 * <p>It shares its memory with the zone, and outlives it. Close it when the last thread is done.
 */
public final class Snapshot extends World {
    Snapshot(long pointer) {
        super(new Handle.Shared("snapshot", pointer, Native::freeWorld));
    }

    @Override
    byte[] run(byte[] op, byte[] data) {
        return handle.use(snapshot -> Native.ask(snapshot, op));
    }
}
