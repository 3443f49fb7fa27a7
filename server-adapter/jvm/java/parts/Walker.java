package wallwalk;

import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongFunction;

/**
 * A world as one body and mover can walk it. It holds nothing to close, and is good for as long as its world.
 */
public final class Walker {
    private final World world;
    private final int body;
    private final Mover mover;

    Walker(World world, BodyId body, Mover mover) {
        this.world = world;
        this.body = body.index();
        this.mover = Objects.requireNonNull(mover, "mover");
    }

    /**
     * {@return the height that one step leads to, or NaN if it is refused} It allocates nothing.
     *
     * @param x the tile's x
     * @param y the tile's y
     * @param height of the feet, in metres
     * @param direction where it goes
     */
    public double stepHeight(int x, int y, double height, Direction direction) {
        double to = tryStep(x, y, height, direction);
        return to < Native.REFUSED ? to : Double.NaN;
    }

    /**
     * {@return why a step is refused, or null if it is allowed} It allocates nothing.
     *
     * @param x the tile's x
     * @param y the tile's y
     * @param height of the feet, in metres
     * @param direction where it goes
     */
    public @Nullable Refusal stepRefusal(int x, int y, double height, Direction direction) {
        return Native.refusal(tryStep(x, y, height, direction));
    }

    /**
     * {@return where one step leads} Refused as {@code UNLOADED}, {@code NO_SURFACE} or {@code BLOCKED}.
     *
     * @param from where the body stands
     * @param direction where it goes
     */
    public Outcome<Place> step(Place from, Direction direction) {
        double to = tryStep(from.x(), from.y(), from.height(), direction);
        return place(from.x() + direction.getDx(), from.y() + direction.getDy(), to);
    }

    /**
     * {@return how the body's box slides: along walls, and up and down steps} Refused as {@code UNLOADED}, or as
     * {@code NO_SURFACE} if there is no room at its start.
     *
     * @param from the middle of its feet
     * @param by how far, in metres; nothing else pulls it down
     */
    public Outcome<Slide> slide(Point from, Point by) {
        Slide slide = new Slide().at(from.x(), from.y(), from.z());
        Refusal why = slide(slide, by.x(), by.y(), by.z());
        return why == null ? Outcome.of(slide) : Outcome.refused(why);
    }

    /**
     * Slides on from where a slide has ended, and writes into it how that went. It allocates nothing.
     *
     * @param slide where the body is; a refusal leaves it as it is
     * @param east how far, in metres
     * @param north likewise
     * @param up likewise
     * @return why it was refused, or null
     */
    public @Nullable Refusal slide(Slide slide, double east, double north, double up) {
        Handle handle = world.handle;
        int entry = handle.enter();
        try {
            return Native.refusal(Native.slide(
                    handle.pointer, body, mover.pointer, slide.x(), slide.y(), slide.z(), east, north, up, slide.words));
        } finally {
            handle.leave(entry);
            Reference.reachabilityFence(mover);
        }
    }

    /**
     * {@return where the body can stand in a column, rising} Refused as {@code UNLOADED}.
     *
     * @param at the column
     */
    public Outcome<List<Surface>> surfaces(Tile at) {
        double[] numbers = use(pointer -> Native.surfaces(pointer, body, mover.pointer, at.x(), at.y()));
        if (numbers.length == 1) {
            return Outcome.refused(Native.refusal(numbers[0]));
        }
        Surface[] surfaces = new Surface[numbers.length / 2];
        Arrays.setAll(surfaces, index -> new Surface(numbers[2 * index], (int) numbers[2 * index + 1]));
        return Outcome.of(List.of(surfaces));
    }

    /**
     * {@return where a body that has lost its footing ends up in its own column}
     *
     * @param at where its feet are
     */
    public Outcome<Place> ground(Place at) {
        double to = use(pointer -> Native.ground(pointer, body, mover.pointer, at.x(), at.y(), at.height()));
        return place(at.x(), at.y(), to);
    }

    /**
     * {@return the cheapest way to a place}
     *
     * @param from where the body stands
     * @param to where to go
     */
    public Outcome<Route> path(Place from, Place to) {
        return path(from, Goal.place(to), PathOptions.DEFAULT);
    }

    /**
     * {@return the cheapest way to a goal} A goal out of reach is a {@link Route.Result}, not a refusal.
     * Refused as {@code UNLOADED}, {@code NO_SURFACE} for the start, or {@code GONE} for a piece.
     *
     * @param from where the body stands
     * @param goal where to go
     * @param options how to search
     */
    public Outcome<Route> path(Place from, Goal goal, PathOptions options) {
        double[] numbers = question(goal, options, List.of(from));
        byte[] costs = costs(options);
        return Route.read(use(pointer -> Native.path(pointer, body, mover.pointer, goal.piece, numbers, costs)));
    }

    /**
     * {@return a search for what {@link #path} gives, to carry on bit by bit}
     *
     * @param from where the body stands
     * @param goal where to go
     * @param options how to search
     */
    public Outcome<Search> search(Place from, Goal goal, PathOptions options) {
        double[] numbers = question(goal, options, List.of(from));
        byte[] costs = costs(options);
        return own(use(pointer -> Native.search(pointer, body, mover.pointer, goal.piece, numbers, costs)),
                Search::new);
    }

    /**
     * {@return one search that serves a crowd}
     *
     * @param goal where to go
     * @param starts it stops once these are covered; with none, when the budget ends
     * @param options how to search
     */
    public Outcome<FlowField> flowField(Goal goal, List<Place> starts, PathOptions options) {
        double[] numbers = question(goal, options, starts);
        byte[] costs = costs(options);
        long[] made =
                use(pointer -> Native.flowField(pointer, body, mover.pointer, goal.piece, numbers, costs));
        return own(made, FlowField::new);
    }

    /**
     * {@return the places that can be reached within a cost}
     *
     * @param from where the body stands
     * @param cost in metres
     * @param options its price and budget count
     */
    public Outcome<Reach> reachable(Place from, double cost, PathOptions options) {
        Args op = Args.op("reachable").with("from", from).with("cost", cost).with(options.args.without("partial"));
        return walk(op).outcome(Reach::read);
    }

    private double tryStep(int x, int y, double height, Direction direction) {
        Handle handle = world.handle;
        int entry = handle.enter();
        try {
            return Native.step(handle.pointer, body, mover.pointer, x, y, height, direction.ordinal());
        } finally {
            handle.leave(entry);
            Reference.reachabilityFence(mover);
        }
    }

    private <T> T use(LongFunction<T> call) {
        try {
            return world.handle.use(call);
        } finally {
            Reference.reachabilityFence(mover);
        }
    }

    private Answer walk(Args op) {
        return world.ask(op.with("body", body).with("mover", mover.args));
    }

    /** Takes what `hand_over` in path.rs gave. */
    private static <T> Outcome<T> own(long[] made, LongFunction<T> wrap) {
        return made[0] == 0
                ? Outcome.of(wrap.apply(made[1]))
                : Outcome.refused(Refusal.numbered((int) made[0]));
    }

    private static Outcome<Place> place(int x, int y, double height) {
        Refusal why = Native.refusal(height);
        return why == null ? Outcome.of(new Place(x, y, height)) : Outcome.refused(why);
    }

    private static byte[] costs(PathOptions options) {
        Object costs = options.args.get("costs");
        return costs == null ? null : Native.utf8(Json.write(costs));
    }

    /** What `Question` in path.rs reads: the options, five numbers for the goal, then the starts. */
    private static double[] question(Goal goal, PathOptions options, List<Place> starts) {
        double[] numbers = new double[8 + 3 * starts.size()];
        numbers[0] = options.args.get("break") instanceof Double price ? price : Double.NaN;
        numbers[1] = options.args.get("budget") instanceof Integer budget ? budget : Double.NaN;
        numbers[2] = Boolean.TRUE.equals(options.args.get("partial")) ? 1 : 0;
        System.arraycopy(goal.numbers, 0, numbers, 3, goal.numbers.length);
        int at = 8;
        for (Place start : starts) {
            numbers[at++] = start.x();
            numbers[at++] = start.y();
            numbers[at++] = start.height();
        }
        return numbers;
    }
}
