package wallwalk;

/**
 * A zone's players and mobs, under the game's own ids. The zone checks their steps, and re-grounds whoever
 * loses their footing. An unknown id is refused as {@code GONE}.
 */
public final class Entities {
    private final Zone zone;

    Entities(Zone zone) {
        this.zone = zone;
    }

    /**
     * {@return an entity as doors see it, for {@link World#walker(BodyId, Mover)}, or null} It is a copy,
     * which a later {@link #setGroups} does not change.
     *
     * @param id the entity
     */
    public @Nullable Mover mover(long id) {
        return zone.read(zone.handle.use(pointer -> Native.mover(pointer, id))).orNull(mover ->
                new Mover(id, mover.get("groups").list(Answer::id), mover.is("opens_doors")));
    }

    /** {@return how many there are} */
    public int count() {
        return zone.handle.use(Native::entityCount);
    }

    /**
     * Checks a step and, if it is allowed, moves the entity. It allocates nothing on the Java heap.
     *
     * @param id the entity's id
     * @param direction where it goes
     * @return why it was refused, or null if the entity moved
     */
    public @Nullable Refusal step(long id, Direction direction) {
        Handle handle = zone.handle;
        int entry = handle.enter();
        try {
            return Native.refusal(Native.stepEntity(handle.pointer, id, direction.ordinal()));
        } finally {
            handle.leave(entry);
        }
    }

    /**
     * Moves an entity along the path that its client claims, as far as that is true.
     *
     * @param id the entity's id
     * @param path the places, in order
     * @return how far it came
     */
    public Outcome<Walked> walk(long id, List<Place> path) {
        Answers.Moved moved = zone.apply(new Ops.Move(id).withPath(path)).orThrow();
        return moved.at() == null
                ? Outcome.refused(moved.why())
                : Outcome.of(new Walked(moved.steps(), moved.at(), moved.why()));
    }

    /**
     * {@return what a mob is doing}
     *
     * @param id the entity's id
     */
    public Outcome<Activity> activity(long id) {
        return zone.ask(Args.op("entity").with("id", id)).outcome(answer ->
                new Activity(answer.get("activity").word(Activity.State.class),
                        answer.get("target").orNull(Answer::piece)));
    }
}
