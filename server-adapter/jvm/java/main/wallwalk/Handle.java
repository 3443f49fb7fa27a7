package wallwalk;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** Owns a native object, and frees it only when no call is inside it. Every native call goes through one. */
abstract sealed class Handle {
    static final Cleaner CLEANER = Cleaner.create();

    final String name;
    final long pointer;
    final Cleaner.Cleanable cleanable;
    volatile boolean isClosed;

    private Handle(String name, long pointer, LongConsumer free) {
        this.name = name;
        this.pointer = pointer;
        this.cleanable = CLEANER.register(this, () -> free.accept(pointer));
    }

    /** Makes the pointer safe to use until {@link #leave} is given the result. */
    abstract int enter();

    abstract void leave(int entry);

    /** Waits for the calls under way, then frees the object. */
    abstract void close();

    final <T> T use(LongFunction<T> call) {
        int entry = enter();
        try {
            return call.apply(pointer);
        } finally {
            leave(entry);
        }
    }

    /** Lets in one call at a time. */
    static final class Exclusive extends Handle {
        private final ReentrantLock lock = new ReentrantLock();

        Exclusive(String name, long pointer, LongConsumer free) {
            super(name, pointer, free);
        }

        @Override
        int enter() {
            lock();
            if (isClosed) {
                lock.unlock();
                throw new IllegalStateException("the " + name + " is closed");
            }
            return 0;
        }

        @Override
        void leave(int entry) {
            lock.unlock();
            Reference.reachabilityFence(this);
        }

        @Override
        void close() {
            lock();
            try {
                isClosed = true;
                cleanable.clean();
            } finally {
                lock.unlock();
            }
        }

        private void lock() {
            if (lock.isHeldByCurrentThread()) {
                throw new IllegalStateException("a game's hook cannot use the zone that is calling it");
            }
            lock.lock();
        }
    }

    /** Lets in any number of calls. Threads count themselves on different cache lines, and so do not contend. */
    static final class Shared extends Handle {
        private static final int STRIPES = 16;
        private static final int INTS_APART = 16;

        private final AtomicIntegerArray inside = new AtomicIntegerArray((STRIPES + 1) * INTS_APART);

        Shared(String name, long pointer, LongConsumer free) {
            super(name, pointer, free);
        }

        @Override
        int enter() {
            // The first line is left to the array's length, which every thread reads.
            int stripe = (1 + (System.identityHashCode(Thread.currentThread()) & (STRIPES - 1))) * INTS_APART;
            // Either this sees the flag, or `close` sees the count.
            inside.getAndIncrement(stripe);
            if (isClosed) {
                inside.getAndDecrement(stripe);
                throw new IllegalStateException("the " + name + " is closed");
            }
            return stripe;
        }

        @Override
        void leave(int stripe) {
            inside.getAndDecrement(stripe);
            Reference.reachabilityFence(this);
        }

        @Override
        void close() {
            isClosed = true;
            for (int stripe = INTS_APART; stripe < inside.length(); stripe += INTS_APART) {
                while (inside.get(stripe) != 0) {
                    LockSupport.parkNanos(10_000);
                }
            }
            cleanable.clean();
        }
    }
}
