package test;

import static test.Tests.equal;
import static test.Tests.fails;
import static test.Tests.holds;
import static test.Tests.pen;

import java.util.Arrays;
import java.util.List;
import wallwalk.Aim;
import wallwalk.Body;
import wallwalk.BodyId;
import wallwalk.Face;
import wallwalk.Ghost;
import wallwalk.Hit;
import wallwalk.Perception;
import wallwalk.PieceId;
import wallwalk.Place;
import wallwalk.Point;
import wallwalk.Reached;
import wallwalk.Refusal;
import wallwalk.Spawn;
import wallwalk.Stance;
import wallwalk.StopAt;
import wallwalk.Struck;
import wallwalk.Voxel;
import wallwalk.WallwalkException;
import wallwalk.Zone;

/** Rays, blasts, perception and the ghost. */
final class SightTests {
    private SightTests() {}

    private static final Point INSIDE = new Point(0.5, 0.5, 2);
    private static final Point OUTSIDE = new Point(5.5, 0.5, 2);

    public static void aWallStopsARay(Zone zone) {
        PieceId east = pen(zone).get(0);
        equal(false, zone.sight(INSIDE, OUTSIDE).orThrow());
        equal(Refusal.UNLOADED, zone.sight(OUTSIDE, new Point(99, 0, 2)).getWhy());
        Hit hit = zone.getRays().cast(OUTSIDE, INSIDE, StopAt.SIGHT, false).orThrow().hit();
        equal(List.of(new Point(2, 0.5, 2), Face.EAST, 3.5, east),
                List.of(hit.point(), hit.face(), hit.distance(), hit.piece()));
        equal(null, zone.getRays().cast(OUTSIDE, new Point(9, 0, 2), StopAt.ANY, true).orThrow().hit());

        double[] rays = {5.5, 0.5, 2, 0.5, 0.5, 2, 5.5, 0.5, 2, 9, 0, 2};
        byte[] results = new byte[2];
        double[] hits = new double[12];
        long[] pieces = new long[2];
        zone.getRays().sightMany(rays, results);
        zone.getRays().castMany(rays, StopAt.MOVEMENT, false, hits, pieces);
        equal("[0, 1]", Arrays.toString(results));
        equal("[2.0, 2.0, 0.5, 2.0, 3.5, 0.0]", Arrays.toString(Arrays.copyOf(hits, 6)));
        equal(east.key(), pieces[0]);
    }

    public static void anArrowFliesFromAnEyeToAMiddle(Zone zone) {
        PieceId east = pen(zone).get(0);
        BodyId ogre = zone.register(new Body().withWidth(2).withHeight(8));
        zone.getEntities().spawn(1, new Spawn(new Place(6, 0, 1)).withBody(ogre)).orThrow();
        Stance stance = zone.getEntities().get(1).stance();
        equal(new Point(7, 1, 8), zone.getRays().eye(stance));
        equal(new Point(7, 1, 5), zone.getRays().middle(stance));
        equal(east, zone.getRays().cast(OUTSIDE, INSIDE).orThrow().hit().piece());
        fails(WallwalkException.class, "body", () ->
                zone.getRays().eye(new Stance(stance.at(), new BodyId(9))));
    }

    public static void aWallShieldsFromABlast(Zone zone) {
        PieceId east = pen(zone).get(0);
        List<Stance> targets = List.of(new Stance(new Place(1, 0, 1)), new Stance(new Place(4, 0, 1)));
        equal(List.of(1),
                zone.getRays().blastTargets(OUTSIDE, 6, targets).stream().map(Reached::index).toList());
        equal(false, zone.getRays().bodySight(targets.get(0), targets.get(1)).orThrow());
        List<Struck> struck = zone.blast(OUTSIDE, 3.51, 40, 40);
        holds(struck.contains(new Struck(east, 40, 260)), struck);
    }

    public static void perceptionRemembersUntilSomethingChanges(Zone zone) {
        Stance here = new Stance(new Place(0, 0, 1));
        List<Perception.Observer> observers = List.of(
                new Perception.Observer(-1, here, 20),
                new Perception.Observer(2, here, 20, new Point(-1, 0, 0), 90));
        List<Perception.Target> targets = List.of(new Perception.Target(9, new Stance(new Place(5, 0, 1))));
        try (Perception perception = new Perception()) {
            equal(List.of(new Perception.Pair(-1, 9)), perception.survey(zone, observers, targets).seen());
            perception.survey(zone, observers, targets);
            holds(perception.stats().hits() > 0, perception.stats());
            zone.apply("{\"op\": \"tick\", \"n\": 30}");
            perception.survey(zone, observers, targets);
            equal(1L, perception.stats().misses());
            pen(zone);
            equal(new Perception.Survey(List.of(), List.of()), perception.survey(zone, observers, targets));
        }
    }

    public static void theGhostCarriesTheVerdict(Zone zone) {
        Aim aim = new Aim("block", new Point(9.5, 0.5, 3), new Point(0, 0, -1)).withMaterial("stone")
                .withYaw(1);
        equal(new Ghost(new Voxel(9, 0, 1), true, 1, null, null), zone.ghost(aim));
        zone.getEntities().spawn(1, new Spawn(new Place(0, 0, 1)));
        equal(Refusal.TOO_FAR, zone.ghost(aim.withOwner(1), 1).why());
        equal(new Ghost(null, false, 0, null, null), zone.ghost(new Aim("block", INSIDE, new Point(0, 0, 1))));
    }
}
