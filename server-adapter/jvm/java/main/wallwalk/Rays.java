package wallwalk;

import java.util.List;

/** Arrows, batches and sight between bodies. All use the test of {@link World#sight}. */
public final class Rays {
    private final World world;

    Rays(World world) {
        this.world = world;
    }

    /**
     * {@return the first thing that blocks the sight between two points}
     *
     * @param from its start
     * @param to its end
     */
    public Outcome<Ray> cast(Point from, Point to) {
        return cast(from, to, StopAt.SIGHT, false);
    }

    /**
     * {@return the first thing that a ray hits}
     *
     * @param from its start
     * @param to its end
     * @param stopAt which pieces stop it
     * @param includeEnd whether the end itself counts, as it must for each leg of an arc
     */
    public Outcome<Ray> cast(Point from, Point to, StopAt stopAt, boolean includeEnd) {
        Args op = Args.op("raycast").with("from", from).with("to", to);
        return world.ask(op.with("stop_at", stopAt).with("include_end", includeEnd))
                .outcome(answer -> new Ray(answer.is("hit") ? Hit.read(answer) : null));
    }

    /**
     * Tests the sight of many rays in one call.
     *
     * @param rays six numbers a ray: x, y and z of its start, then of its end
     * @param results gets one a ray: 0 for blocked, 1 for clear, 2 for unloaded
     */
    public void sightMany(double[] rays, byte[] results) {
        world.handle.use(pointer -> Native.sightMany(pointer, rays, results));
    }

    /**
     * Casts many rays in one call.
     *
     * @param rays six numbers a ray: x, y and z of its start, then of its end
     * @param stopAt which pieces stop it
     * @param includeEnd whether the end itself counts, as it must for each leg of an arc
     * @param hits gets six numbers a ray: what it hit (0 nothing, 1 terrain, 2 a piece, 3 unloaded), x, y, z,
     *     the distance, and the {@link Face}'s ordinal or -1
     * @param pieces gets one a ray: the piece's key where it hit one, else 0
     */
    public void castMany(double[] rays, StopAt stopAt, boolean includeEnd, double[] hits, long[] pieces) {
        world.handle.use(pointer -> Native.castMany(pointer, rays, stopAt.ordinal(), includeEnd, hits, pieces));
    }

    /**
     * {@return where a body looks and shoots from} That is over the middle of its feet, at 7/8 of its height.
     *
     * @param stance the body
     */
    public Point eye(Stance stance) {
        return pointOf(stance, true);
    }

    /**
     * {@return the point of a body to aim at} That is over the middle of its feet, at half its height.
     *
     * @param stance the body
     */
    public Point middle(Stance stance) {
        return pointOf(stance, false);
    }

    /**
     * {@return whether two standing bodies see each other, eye to body}
     *
     * @param one a body
     * @param other another
     */
    public Outcome<Boolean> bodySight(Stance one, Stance other) {
        Args op = Args.op("body_sight").with("from", one.at()).with("body", one.body());
        op = op.withAny("feet", one.feet()).withAny("target_feet", other.feet());
        return world.ask(op.with("to", other.at()).with("target_body", other.body()))
                .outcome("clear", Answer::flag);
    }

    /**
     * {@return the targets that a blast can reach, where walls do not shield them}
     *
     * @param at the centre
     * @param radius in metres
     * @param targets the bodies to try
     */
    public List<Reached> blastTargets(Point at, double radius, List<Stance> targets) {
        List<Args> stances = targets.stream()
                .map(one -> Args.NONE.with("at", one.at()).with("body", one.body()).withAny("feet", one.feet()))
                .toList();
        Answer answer = world.ask(
                Args.op("blast_targets").with("at", at).with("radius", radius).with("targets", stances));
        return answer.get("reached").rows((index, row) ->
                new Reached(index.integer(), answer.get("distances").get(row).number()));
    }

    private Point pointOf(Stance stance, boolean isEye) {
        double[] point = world.handle.use(pointer -> Native.pointOfBody(pointer, stance.numbers(), isEye));
        return new Point(point[0], point[1], point[2]);
    }
}
