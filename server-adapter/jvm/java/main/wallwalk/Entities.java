package wallwalk;

import java.util.List;
import org.jspecify.annotations.Nullable;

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
     * Adds an entity.
     *
     * @param id the game's own
     * @param spawn where and as what
     * @return exactly where it stands
     */
    public Outcome<Place> spawn(long id, Spawn spawn) {
        return zone.ask(of("spawn", id).with(spawn.args)).outcome("at", Answer::place);
    }

    /**
     * Takes an entity away.
     *
     * @param id the entity's id
     * @return whether it was done
     */
    public Outcome<Boolean> despawn(long id) {
        return zone.ask(of("despawn", id)).done();
    }

    /**
     * {@return an entity, or null}
     *
     * @param id the entity's id
     */
    public @Nullable Entity get(long id) {
        return zone.ask(of("entity", id)).outcome(Entity::read).getValue();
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

    /**
     * {@return the owners whose doors, claims and pieces an entity may use}
     *
     * @param id the entity
     */
    public Outcome<List<Long>> groups(long id) {
        return zone.ask(of("entity", id)).outcome("groups", groups -> groups.list(Answer::id));
    }

    /** {@return how many there are} */
    public int count() {
        return zone.handle.use(Native::entityCount);
    }

    /** {@return every entity, by id} */
    public List<Entity> all() {
        return zone.ask(Args.op("entities")).get("entities").list(Entity::read);
    }

    /**
     * {@return the entities in a box}
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     */
    public List<Entity> within(Voxel from, Voxel to) {
        return zone.ask(Args.op("entities").with("from", from).with("to", to)).get("entities")
                .list(Entity::read);
    }

    /**
     * Sets the owners whose doors, claims and pieces an entity may use.
     *
     * @param id the entity's id
     * @param groups in place of its present ones
     * @return whether it was done
     */
    public Outcome<Boolean> setGroups(long id, List<Long> groups) {
        return zone.ask(of("entity", id).with("groups", groups)).done();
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
        Answer answer = zone.ask(of("move", id).with("path", path));
        Refusal why = answer.why();
        return answer.has("at")
                ? Outcome.of(new Walked(answer.get("steps").integer(), answer.get("at").place(), why))
                : Outcome.refused(why);
    }

    /**
     * Puts an entity anywhere that it can stand.
     *
     * @param id the entity's id
     * @param to where
     * @return exactly where it stands
     */
    public Outcome<Place> teleport(long id, Place to) {
        return zone.ask(of("move", id).with("to", to)).outcome("at", Answer::place);
    }

    /**
     * Makes an entity a mob that plans, walks and breaks in by itself, tick by tick.
     *
     * @param id the entity's id
     * @param orders in place of its present ones
     * @return whether it was done
     */
    public Outcome<Boolean> order(long id, Orders orders) {
        return zone.ask(of("order", id).with(orders.args)).done();
    }

    /**
     * Takes a mob's orders away.
     *
     * @param id the entity's id
     * @return whether it was done
     */
    public Outcome<Boolean> halt(long id) {
        return zone.ask(of("order", id)).done();
    }

    /**
     * {@return what a mob is doing}
     *
     * @param id the entity's id
     */
    public Outcome<Activity> activity(long id) {
        return zone.ask(of("entity", id)).outcome(answer ->
                new Activity(answer.get("activity").word(Activity.State.class),
                        answer.get("target").orNull(Answer::piece)));
    }

    /**
     * {@return what is left of a mob's path, from where it stands} It is empty without one.
     *
     * @param id the mob
     */
    public Outcome<List<Place>> route(long id) {
        return zone.ask(of("entity", id)).outcome("route", Answer::places);
    }

    private static Args of(String op, long id) {
        return Args.op(op).with("id", id);
    }
}
