package test;

import static test.Tests.equal;
import static test.Tests.fails;
import static test.Tests.flatZone;
import static test.Tests.holds;
import static test.Tests.pen;
import static test.Tests.piece;
import static test.Tests.place;

import java.util.List;
import java.util.stream.Stream;
import wallwalk.Access;
import wallwalk.BodyId;
import wallwalk.Bounds;
import wallwalk.Change;
import wallwalk.ChunkAddress;
import wallwalk.DamageState;
import wallwalk.Direction;
import wallwalk.Door;
import wallwalk.Event;
import wallwalk.Insertion;
import wallwalk.Mover;
import wallwalk.Outcome;
import wallwalk.Piece;
import wallwalk.PieceId;
import wallwalk.Place;
import wallwalk.Placed;
import wallwalk.Placement;
import wallwalk.Point;
import wallwalk.Refusal;
import wallwalk.Settings;
import wallwalk.Snapshot;
import wallwalk.Tick;
import wallwalk.Tile;
import wallwalk.Voxel;
import wallwalk.WallwalkException;
import wallwalk.Zone;

/** Changing pieces, and the events that tell of it. */
final class PieceTests {
    private PieceTests() {}

    public static void aRecordHoldsWhatWasPlaced(Zone zone) {
        Placement door = piece("door", 2, 3, 1).withTurns(1).withMaterial("stone").withOwner(-5);
        equal(1.0, zone.check(door.withName("d")).orThrow());
        PieceId id = zone.place(door.withAnchored(true).withProtected(true)).orThrow().id();
        Piece expected = new Piece(
                id, "door", "stone", new Voxel(2, 3, 1), 1, -5L, 300, 300, DamageState.INTACT, 1,
                true, true, true, false, new Door(false, Access.PUBLIC), 0, false, 0, false);
        equal(expected, zone.piece(id));
        equal(Refusal.PROTECTED, zone.damage(id, 1).getWhy());
        zone.setProtected(id, false).orThrow();
        equal(299, zone.damage(id, 1).orThrow());
    }

    public static void recordsAndBoundsComeFromAZoneAndASnapshot(Zone zone) {
        PieceId pillar = place(zone, "pillar", -3, 2, 1);
        PieceId block = place(zone, "block", 9, 9, 1);
        try (Snapshot before = zone.snapshot()) {
            zone.remove(pillar);
            zone.tick();
            equal(List.of(before.piece(pillar), zone.piece(block)), before.records());
            equal(List.of(zone.piece(block)), before.recordsIn(new Voxel(9, 9, 0), new Voxel(5, 5, 5)));
            equal(new Bounds(new Voxel(-3, 2, 1), new Voxel(-3, 2, 3)), before.bounds(pillar));
            equal(null, zone.bounds(pillar));
            equal(List.of(0L, 1L), List.of(before.ticks(), zone.ticks()));
            holds(before.usage().chunks() == 4 && before.usage().cellBytes() > 0, before.usage());
        }
    }

    public static void recordsGoIntoAnotherZoneAsTheyWere(Zone zone) {
        Door locked = new Door(true, Access.OWNER);
        Placement door = piece("door", 0, 0, 1).withTurns(3).withMaterial("stone").withOwner(-2);
        zone.insert(new Insertion(door).withId(new PieceId(90)).withHp(7).withDoor(locked)).orThrow();
        zone.place(piece("block", 5, 5, 9).withAnchored(true).withProtected(true)).orThrow();
        try (Zone other = new Zone()) {
            zone.records().forEach(record -> other.insert(Insertion.of(record)).orThrow());
            equal(zone.records(), other.records());
        }
    }

    public static void aRefusalIsAValue(Zone zone) {
        Outcome<Placed> floating = zone.place(piece("wall", 0, 0, 9));
        holds(!floating.isOk() && floating.getValue() == null, floating);
        fails(IllegalStateException.class, "nothing would hold it", floating::orThrow);
        equal(Refusal.GONE, zone.remove(new PieceId(77)).getWhy());
        equal(null, zone.piece(new PieceId(77)));
    }

    public static void everyChangeIsToldInOrder(Zone zone) {
        PieceId door = place(zone, "door", 0, 0, 1);
        zone.apply(Change.damage(door, 50).by(-1));
        zone.repair(door, 5);
        zone.setOpen(door, true);
        zone.setAccess(door, Access.OWNER);
        zone.upgrade(door, "stone");
        List<Event> expected = List.of(
                new Event.Placed(door), new Event.Damaged(door, 50, 50, Event.Cause.ATTACK, -1L),
                new Event.StateChanged(door, DamageState.DAMAGED), new Event.Repaired(door, 55),
                new Event.DoorChanged(door, new Door(true, Access.PUBLIC)),
                new Event.DoorChanged(door, new Door(true, Access.OWNER)), new Event.Upgraded(door, "stone"));
        equal(expected, zone.takeEvents().subList(0, expected.size()));
        zone.rotate(door, 2).orThrow();
        equal(2, zone.piece(door).turns());
        holds(zone.takeEvents().get(0) instanceof Event.Removed removed && removed.piece().turns() == 0, door);
    }

    public static void whatLosesItsSupportFallsUnderTheBudget(Zone zone) {
        zone.configure(new Settings().withCollapseBudget(1).withFireBudget(9).withDamageWeakens(false)
                .withFallingDamage(false).withMirror(false));
        PieceId foot = place(zone, "pillar", 0, 0, 1);
        List<PieceId> above = List.of(place(zone, "pillar", 0, 0, 4), place(zone, "pillar", 0, 0, 7));
        equal(above, zone.wouldFall(foot).orThrow());
        equal(3, zone.building(foot).orThrow().size());
        equal(above, zone.piecesIn(new Voxel(0, 0, 5), new Voxel(0, 0, 8)));
        equal(List.of(foot), zone.piecesNear(new Point(0.5, 0.5, 1), 1));
        zone.damage(foot, 1000);
        equal(List.of(1, 1, 0), Stream.generate(zone::tick).limit(3).map(Tick::fell).toList());
        List<Event> events = zone.takeEvents();
        holds(events.stream().anyMatch(Event.Destroyed.class::isInstance), events);
        holds(events.contains(new Event.StabilityChanged(above.get(0), 0)), events);
        equal(2L, events.stream().filter(Event.Collapsed.class::isInstance).count());
    }

    public static void keysAndNamesSurviveTheCrossing(Zone zone) {
        String name = "\"Tür\"\n\\ \uD83C\uDFF0\0";
        PieceId key = new PieceId(Long.MIN_VALUE + 3);
        Insertion stated = new Insertion(piece("door", 0, 0, 9).withName(name));
        Door door = new Door(true, Access.OWNER);
        equal(key, zone.insert(stated.withId(key).withGrounded(true).withHp(7).withDoor(door)).orThrow());
        equal(key, zone.pieceNamed(name));
        equal(List.of(key), zone.pieces());
        equal(List.of(7, door), List.of(zone.piece(key).hp(), zone.piece(key).door()));
        equal(null, zone.pieceNamed("another"));
    }

    public static void aBatchAnswersEachChange(Zone zone) {
        PieceId wall = place(zone, "wall", 0, 0, 1);
        List<Outcome<?>> outcomes =
                zone.batch(List.of(Change.damage(wall, 10), Change.remove(new PieceId(99))));
        equal(290, outcomes.get(0).orThrow());
        equal(Refusal.GONE, outcomes.get(1).getWhy());
        fails(WallwalkException.class, "change 1", () ->
                zone.batch(List.of(Change.remove(wall), Change.place(piece("wal", 0, 0, 1)))));
    }

    public static void badInputNamesItsCauseAndChangesNothing(Zone zone) {
        PieceId wall = place(zone, "wall", 0, 0, 1);
        long hash = zone.hash();
        Class<WallwalkException> bad = WallwalkException.class;
        fails(bad, "wall", () -> zone.place(piece("wal", 0, 0, 1)));
        fails(bad, "hp", () -> zone.damage(wall, -1));
        fails(bad, "NaN", () -> zone.place(piece("wall", 3, 0, 1).withYaw(Double.NaN)));
        fails(bad, "NaN", () -> zone.walker().stepHeight(0, 0, Double.NaN, Direction.EAST));
        fails(bad, "range", () -> zone.walker().stepHeight(Integer.MAX_VALUE, 0, 1, Direction.EAST));
        fails(bad, "range", () -> zone.walker().surfaces(new Tile(Integer.MIN_VALUE, 0)));
        fails(bad, "not registered", () ->
                zone.walker(new BodyId(256), Mover.ANYONE).ground(new Place(0, 0, 1)));
        fails(bad, "finite", () -> zone.sight(new Point(0, 0, 2), new Point(Double.POSITIVE_INFINITY, 0, 2)));
        fails(bad, "ray", () -> zone.getRays().sightMany(new double[12], new byte[1]));
        fails(bad, "not JSON", () -> zone.apply("{"));
        fails(bad, "save", () -> zone.restore(new byte[] {1, 2, 3}));
        fails(bad, "chunk", () ->
                zone.getTerrain().loadChunk(new ChunkAddress(0, 0, 0), new byte[] {2, 32}, 0));
        fails(NullPointerException.class, "null", () -> zone.getRays().sightMany(null, new byte[1]));
        fails(NullPointerException.class, "material", () -> zone.upgrade(wall, null));
        equal(hash, zone.hash());
    }

    public static void aSaveComesBack(Zone zone) {
        pen(zone);
        try (Snapshot snapshot = zone.snapshot(); Zone other = flatZone()) {
            other.restore(snapshot.save());
            equal(zone.hash(), other.hash());
            equal(List.of(new Event.Reset()), other.takeEvents());
        }
    }
}
