package wallwalk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who is moving, as doors see it. Make one for each player and keep it: it holds a little native memory. */
public final class Mover {
    /** Has no id, and opens public doors. */
    public static final Mover ANYONE = new Mover(null, List.of(), true);
    /** Passes only doors that stand open. */
    public static final Mover ANIMAL = new Mover(null, List.of(), false);

    final Args args;
    /** Good while this object is reachable. */
    final long pointer;

    /**
     * A mover in no group, who opens doors.
     *
     * @param id passes the owner-only doors of this owner
     */
    public Mover(long id) {
        this(id, List.of(), true);
    }

    /**
     * Any mover.
     *
     * @param id passes the owner-only doors of this owner
     * @param groups passes those of these owners too
     * @param opensDoors without this it passes only doors that stand open
     */
    public Mover(@Nullable Long id, List<Long> groups, boolean opensDoors) {
        Args rights = Args.NONE.with("groups", groups).with("opens_doors", opensDoors);
        args = id == null ? rights : rights.with("id", id);
        long made = Native.newMover(Native.utf8(args.toString()));
        pointer = made;
        Handle.CLEANER.register(this, () -> Native.freeMover(made));
    }
}
