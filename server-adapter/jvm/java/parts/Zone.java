package wallwalk;

import java.util.Objects;

/**
 * A world that changes, with its entities and its worker threads. A game server owns one and ticks it.
 *
 * <p>Every answer is right as soon as a change returns. Calls from several threads are safe and take turns; to
 * ask in parallel, hand out a {@link #snapshot}.
 */
public final class Zone extends World {
    private final Terrain terrain = new Terrain(this);
    private final Loader loader = new Loader(this);
    private final Entities entities = new Entities(this);
    private final Claims claims = new Claims(this);
    private final Fire fire = new Fire(this);

    /** An empty zone with the built-in catalogue. */
    public Zone() {
        this(new ZoneOptions());
    }

    /**
     * An empty zone. A wrong catalogue throws, with its line and the cause.
     *
     * @param options its catalogue, workers and budgets
     */
    public Zone(ZoneOptions options) {
        super(new Handle.Exclusive("zone", create(options), Native::freeWorld));
    }

    /** {@return loading and editing terrain, at once} */
    public Terrain getTerrain() {
        return terrain;
    }

    /** {@return loading terrain and pieces on the workers} */
    public Loader getLoader() {
        return loader;
    }

    /** {@return the players and mobs} */
    public Entities getEntities() {
        return entities;
    }

    /** {@return the areas where only their owners build} */
    public Claims getClaims() {
        return claims;
    }

    /** {@return lighting pieces and putting them out} */
    public Fire getFire() {
        return fire;
    }

    /**
     * Runs one tick: finished loads come in, doomed pieces fall, fire burns and mobs act.
     *
     * @return what it did
     */
    public Tick tick() {
        return Tick.read(read(handle.use(Native::tick)));
    }

    /** {@return the terrain and pieces as they are now, for other threads} */
    public Snapshot snapshot() {
        return new Snapshot(handle.use(Native::snapshot));
    }

    /**
     * Starts to share the zone with clients. From then on {@link Host#tick} takes the place of {@link #tick}
     * and {@link #takeEvents}, which throw. A database that cannot be opened throws, with the cause.
     *
     * @param game who may join, and do what
     * @param options budgets, rates and the database
     * @return the zone's one host
     */
    public Host host(Game game, HostOptions options) {
        Hooks hooks = new Hooks(Objects.requireNonNull(game, "game"));
        handle.use(zone -> Native.host(zone, hooks, Native.utf8(options.args.toString())));
        return new Host(this);
    }

    /** {@return this zone's metrics, as they are now} */
    public Metrics metrics() {
        return new Metrics(Native.text(handle.use(Native::metrics)));
    }

    /**
     * {@return the stability that {@link #place} would give, or its refusal} Nothing changes.
     *
     * @param placement what and where
     */
    public Outcome<Double> check(Placement placement) {
        return ask(Args.op("check").with(placement.args.without("as"))).outcome("stability", Answer::number);
    }

    /**
     * {@return the same for a piece that an entity would place}
     *
     * @param placement what and where
     * @param by the entity's id
     */
    public Outcome<Double> check(Placement placement, long by) {
        Args op = Args.op("check").with(placement.args.without("as")).with("by", by);
        return ask(op).outcome("stability", Answer::number);
    }

    /**
     * {@return whether an entity may remove or change a piece} Nothing changes. Refused as
     * {@code GONE}, {@code PROTECTED}, {@code DENIED} or {@code TOO_FAR}.
     *
     * @param piece the piece
     * @param by the entity's id
     */
    public Outcome<Boolean> mayChange(PieceId piece, long by) {
        return Native.done(handle.use(zone -> Native.mayChange(zone, piece.key(), by)));
    }

    /**
     * Runs any operation, such as {@code new Ops.WouldFall(piece)} or {@code Change.remove(piece).by(player)}.
     *
     * @param <T> what it gives
     * @param op the operation
     * @return its outcome
     */
    public <T> Outcome<T> apply(Op<T> op) {
        return op.read.apply(ask(op.args));
    }

    /**
     * Makes many changes, and settles stability once. If one is bad input, the rest are still made, and the
     * exception names it. A batch cannot rotate.
     *
     * @param changes in order
     * @return one outcome for each
     */
    public List<Outcome<?>> batch(List<? extends Op<?>> changes) {
        Answer all = ask(Args.op("batch").with("do", changes.stream().map(change -> change.args).toList()));
        List<Op<?>> asked = List.copyOf(changes);
        return all.get("answers").rows((answer, index) -> {
            if (answer.has("error")) {
                throw new WallwalkException("change " + index + " was left out: " + answer.get("error").text());
            }
            return asked.get(index).read.apply(answer);
        });
    }

    /**
     * Damages the pieces in a radius that walls do not shield, as one change.
     *
     * @param at the centre
     * @param radius in metres
     * @param damage at the centre
     * @param edgeDamage at the radius
     * @return the pieces hit
     */
    public List<Struck> blast(Point at, double radius, int damage, int edgeDamage) {
        Args op = Args.op("blast").with("at", at).with("radius", radius).with("damage", damage);
        Answer answer = ask(op.with("edge_damage", edgeDamage));
        return answer.get("pieces").rows((piece, row) ->
                new Struck(piece.piece(), answer.get("damage").get(row).integer(),
                        answer.get("hp").get(row).integer()));
    }

    /**
     * Builds a town from ordinary pieces. The same table gives the same pieces on every target.
     *
     * @param table a buildings table, as a CSV file holds it
     * @param options owner, protection and materials
     * @return what became of each row
     */
    public Town buildTown(byte[] table, TownOptions options) {
        return Town.read(ask(Args.op("town").with(options.args).with("bytes", table)));
    }

    /**
     * Hands out no id below these from now on. A game with a database of its own calls this after loading, so
     * that the id of what was removed before a restart stays stale.
     *
     * @param piece the least id for a new piece
     * @param claim the least id for a new claim
     */
    public void skipIds(PieceId piece, long claim) {
        handle.use(zone -> Native.skipIds(zone, piece.key(), claim));
    }

    /**
     * Runs any operation of the scenario format. Its {@code tick} is core's, and takes in no queued loads.
     *
     * @param op a JSON object
     * @return the answer, as JSON
     */
    public String apply(String op) {
        return Native.text(run(Native.utf8(op), null));
    }

    /**
     * {@return the piece last placed under a name, or null}
     *
     * @param name from {@link Placement#withName}, or the key {@code as}
     */
    public @Nullable PieceId pieceNamed(String name) {
        long[] key = handle.use(zone -> Native.pieceNamed(zone, Native.utf8(name)));
        return key.length == 0 ? null : new PieceId(key[0]);
    }

    @Override
    byte[] run(byte[] op, byte[] data) {
        return handle.use(zone -> Native.apply(zone, op, data));
    }

    private static long create(ZoneOptions options) {
        Catalogue own = options.catalogue;
        return Native.newZone(
                Native.utf8(options.args.toString()), Native.utf8(own == null ? "" : own.name()),
                own == null ? null : Objects.requireNonNull(own.bytes(), "bytes"));
    }
}
