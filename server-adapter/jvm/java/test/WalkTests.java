package test;

import static test.Tests.equal;
import static test.Tests.holds;
import static test.Tests.pen;
import static test.Tests.piece;
import static test.Tests.place;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import wallwalk.Access;
import wallwalk.Body;
import wallwalk.BodyId;
import wallwalk.Direction;
import wallwalk.FlowField;
import wallwalk.Goal;
import wallwalk.Mover;
import wallwalk.Ops;
import wallwalk.Orders;
import wallwalk.PathOptions;
import wallwalk.PieceId;
import wallwalk.Place;
import wallwalk.Point;
import wallwalk.Refusal;
import wallwalk.Route;
import wallwalk.Search;
import wallwalk.Snapshot;
import wallwalk.Spawn;
import wallwalk.Surface;
import wallwalk.Tile;
import wallwalk.Walker;
import wallwalk.Zone;

/** Steps and searches. */
final class WalkTests {
    private WalkTests() {}

    private static final Place INSIDE = new Place(1, 0, 1);
    private static final Place OUTSIDE = new Place(4, 0, 1);

    public static void aDoorKnowsItsOwnerAndGroups(Zone zone) {
        zone.setAccess(zone.place(piece("door", 1, 0, 1).withOwner(-3)).orThrow().id(), Access.OWNER);
        Function<Mover, Refusal> through =
                mover -> zone.walker(BodyId.DEFAULT, mover).stepRefusal(1, 0, 1, Direction.EAST);
        equal(null, through.apply(new Mover(-3)));
        equal(null, through.apply(new Mover(null, List.of(8L, -3L), true)));
        equal(Refusal.BLOCKED, through.apply(new Mover(-3L, List.of(), false)));
        equal(Refusal.BLOCKED, through.apply(Mover.ANYONE));
        equal(List.of(new Surface(1, 1)), zone.walker().surfaces(new Tile(1, 0)).orThrow());
    }

    public static void eachDirectionLeadsItsOwnWay(Zone zone) {
        zone.getEntities().spawn(1, new Spawn(INSIDE));
        for (Direction direction : Arrays.copyOf(Direction.values(), 8)) {
            zone.getEntities().teleport(1, INSIDE);
            equal(null, zone.getEntities().step(1, direction));
            equal(zone.getEntities().get(1).at(), zone.walker().step(INSIDE, direction).orThrow());
        }
        equal(Refusal.UNLOADED, zone.walker().step(new Place(31, 0, 1), Direction.EAST).getWhy());
    }

    public static void aBodyIsMeasured(Zone zone) {
        place(zone, "block", 2, 0, 1);
        Body giant =
                new Body().withHeight(4).withWidth(1).withSlope(45).withWade(2).withDrop(3).withClimbs(false);
        Walker walker = zone.walker(zone.register(giant.withBuiltStep(1)), Mover.ANIMAL);
        equal(2.0, walker.stepHeight(1, 0, 1, Direction.EAST));
        equal(Double.NaN, zone.walker().stepHeight(1, 0, 1, Direction.EAST));
        equal(new Place(2, 0, 2), walker.ground(new Place(2, 0, 9)).orThrow());
        equal(new Place(31, 0, 1), walker.nearest(new Place(31, 0, 3), 4).orThrow());
    }

    public static void everySearchPaysForGround(Zone zone) {
        var marsh = new Ops.AreaCost(new Tile(2, -32), new Tile(2, 31), 5);
        PathOptions options = PathOptions.DEFAULT.withCosts(new Ops.Costs().withAreas(List.of(marsh)));
        Goal goal = Goal.place(OUTSIDE);
        equal(7.0, zone.walker().path(INSIDE, goal, options).orThrow().cost());
        try (FlowField field = zone.walker().flowField(goal, List.of(INSIDE), options).orThrow()) {
            equal(7.0, field.cost(INSIDE));
        }
    }

    public static void aMobFollowsAndIsPushed(Zone zone) {
        zone.getEntities().spawn(1, new Spawn(INSIDE));
        zone.getEntities().spawn(2, new Spawn(OUTSIDE));
        zone.getEntities().order(1, new Orders(Goal.follow(2))).orThrow();
        for (int tick = 0; tick < 20; tick++) {
            zone.tick();
        }
        equal(new Place(3, 0, 1), zone.getEntities().get(1).at());
        equal(INSIDE, zone.getEntities().push(1, Direction.WEST, 2).orThrow().at());
        equal(2L, zone.getEntities().shot(new Point(1.5, 0.5, 2), new Point(9, 0.5, 2)).entity());
    }

    public static void aStepAllocatesNothing(Zone zone) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        zone.getEntities().spawn(1, new Spawn(INSIDE));
        try (Snapshot snapshot = zone.snapshot()) {
            Walker live = zone.walker(BodyId.DEFAULT, new Mover(1L, List.of(2L), true));
            Walker frozen = snapshot.walker();
            long before = threads.getCurrentThreadAllocatedBytes();
            int rounds = 20_000;
            for (int round = 0; round < rounds; round++) {
                live.stepHeight(0, 0, 1, Direction.NORTH_EAST);
                frozen.stepRefusal(0, 0, 9, Direction.EAST);
                zone.getEntities().step(2, Direction.EAST);
            }
            long bytes = threads.getCurrentThreadAllocatedBytes() - before;
            // Loading classes takes a little. One object a round would take at least 16 bytes a round.
            holds(bytes < 8L * rounds, bytes + " bytes");
        }
    }

    public static void aPathNamesWhatItBreaks(Zone zone) {
        PieceId east = pen(zone).get(0);
        Walker walker = zone.walker();
        equal(Route.Result.UNREACHABLE, walker.path(OUTSIDE, INSIDE).orThrow().result());
        Route near = walker.path(OUTSIDE, Goal.place(INSIDE), PathOptions.DEFAULT.withPartial(true)).orThrow();
        equal(Route.Result.PARTIAL, near.result());

        Route route =
                walker.path(OUTSIDE, Goal.place(INSIDE), PathOptions.DEFAULT.withBreakPrice(0.5)).orThrow();
        equal(List.of(new Route.Break(2, east)), route.breaks());
        equal(153.0, route.cost());
        equal(null, walker.checkPath(route.steps(), List.of(east)));
        equal(2, walker.checkPath(route.steps(), List.of()));
        equal(Refusal.NO_SURFACE, walker.path(new Place(4, 0, 9), INSIDE).getWhy());
        equal(4, walker.reachable(INSIDE, 9, PathOptions.DEFAULT.withPartial(true)).orThrow().places().size());
    }

    public static void eachGoalEndsWhereItShould(Zone zone) {
        PieceId block = place(zone, "block", 10, 0, 1);
        Function<Goal, Integer> end = goal -> {
            List<Place> steps = zone.walker().path(INSIDE, goal, PathOptions.DEFAULT).orThrow().steps();
            return steps.get(steps.size() - 1).x();
        };
        equal(3, end.apply(Goal.beside(OUTSIDE)));
        equal(9, end.apply(Goal.piece(block)));
        equal(6, end.apply(Goal.sight(new Point(8.5, 0.5, 2.75), 2.1)));
    }

    public static void aSlicedSearchAndAFlowFieldAgreeWithAPath(Zone zone) {
        pen(zone);
        Place far = new Place(-20, 0, 1);
        Route whole = zone.walker().path(OUTSIDE, far).orThrow();
        Walker walker = zone.walker();
        try (Search search = walker.search(OUTSIDE, Goal.place(far), PathOptions.DEFAULT).orThrow();
                FlowField field =
                        walker.flowField(Goal.place(far), List.of(OUTSIDE), PathOptions.DEFAULT).orThrow()) {
            zone.close();
            equal(null, search.advance(1));
            equal(whole, search.advance(1_000_000));
            equal(whole.cost(), field.cost(OUTSIDE));
            equal(field.path(OUTSIDE).steps().get(1), field.next(OUTSIDE));
            holds(field.isComplete() && field.next(INSIDE) == null && field.path(INSIDE) == null, field);
        }
    }
}
