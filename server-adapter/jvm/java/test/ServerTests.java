package test;

import static test.Tests.equal;
import static test.Tests.fails;
import static test.Tests.holds;
import static test.Tests.pen;
import static test.Tests.piece;
import static test.Tests.place;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import wallwalk.Access;
import wallwalk.Activity;
import wallwalk.BodyId;
import wallwalk.Change;
import wallwalk.ChunkAddress;
import wallwalk.Claim;
import wallwalk.Direction;
import wallwalk.Entities;
import wallwalk.Entity;
import wallwalk.Event;
import wallwalk.Goal;
import wallwalk.Insertion;
import wallwalk.Loader;
import wallwalk.Orders;
import wallwalk.PieceId;
import wallwalk.Place;
import wallwalk.Placed;
import wallwalk.Refusal;
import wallwalk.Rules;
import wallwalk.Spawn;
import wallwalk.Surface;
import wallwalk.Tick;
import wallwalk.Tile;
import wallwalk.Voxel;
import wallwalk.Voxels;
import wallwalk.Walked;
import wallwalk.WallwalkException;
import wallwalk.Zone;
import wallwalk.ZoneOptions;

/** Entities, claims, workers and metrics. */
final class ServerTests {
    private ServerTests() {}

    private static final Place HOME = new Place(0, 0, 1);

    public static void aClaimedPathCountsAsFarAsItIsTrue(Zone zone) {
        Entities entities = zone.getEntities();
        pen(zone);
        equal(HOME, entities.spawn(-7, new Spawn(new Place(0, 0, 1.3)).withOpensDoors(false)).orThrow());
        Walked walked = entities.walk(-7, List.of(new Place(1, 0, 1), new Place(2, 0, 1))).orThrow();
        equal(new Walked(1, new Place(1, 0, 1), Refusal.BLOCKED), walked);
        equal(List.of(new Entity(-7, walked.at(), BodyId.DEFAULT, false, null)), entities.all());
        equal(List.of(), entities.within(new Voxel(5, 5, 0), new Voxel(9, 9, 9)));
        entities.despawn(-7).orThrow();
        equal(null, entities.get(-7));
        equal(Refusal.GONE, entities.walk(-7, List.of(HOME)).getWhy());
        equal(Refusal.GONE, entities.step(-7, Direction.EAST));
    }

    public static void whoeverLosesTheirFootingFalls(Zone zone) {
        PieceId pillar = place(zone, "pillar", 0, 0, 1);
        zone.getEntities().spawn(1, new Spawn(new Place(0, 0, 4))).orThrow();
        zone.remove(pillar);
        List<Event> events = zone.takeEvents();
        holds(events.contains(new Event.Regrounded(1, new Place(0, 0, 4), HOME, 3)), events);
    }

    public static void aClaimKeepsOthersOut(Zone zone) {
        zone.configure(
                new Rules().withMustSee(true).withKeepApart(true).withSearchDelay(2).withSearchesPerTick(4));
        zone.getEntities().spawn(1, new Spawn(HOME).withGroups(List.of(5L)).withBody(BodyId.DEFAULT));
        long id = zone.getClaims().claim(new Voxel(2, 0, 0), new Voxel(4, 4, 9), 9).orThrow();
        Claim claim = new Claim(id, new Voxel(2, 0, 0), new Voxel(4, 4, 9), 9);
        equal(List.of(claim), zone.getClaims().all());
        equal(Refusal.DENIED, zone.getClaims().claim(new Tile(4, 4), new Tile(6, 6), 1).getWhy());
        Change<Placed> block = Change.place(piece("block", 3, 0, 1)).by(1);
        equal(Refusal.DENIED, zone.apply(block).getWhy());
        zone.getEntities().setGroups(1, List.of(9L));
        PieceId placed = zone.apply(block).orThrow().id();
        zone.getClaims().unclaim(id).orThrow();
        equal(List.of(new Event.Claimed(claim), new Event.Placed(placed), new Event.Unclaimed(claim)),
                zone.takeEvents());
    }

    public static void claimsAndIdsComeBackFromTheGamesOwnDatabase(Zone zone) {
        Claim kept = new Claim(40, new Voxel(2, 0, 0), new Voxel(4, 4, 9), -9, true);
        zone.getClaims().insert(kept).orThrow();
        equal(Refusal.TAKEN, zone.getClaims().insert(kept).getWhy());
        zone.skipIds(new PieceId(500), 70);
        equal(70L, zone.getClaims().claim(new Tile(9, 9), new Tile(9, 9), 1).orThrow());
        equal(List.of(kept), zone.getClaims().within(new Voxel(4, 4, 4), new Voxel(8, 8, 8)));
        equal(new PieceId(500), place(zone, "block", 0, 0, 1));
    }

    public static void anEntitysRightsCanBeAskedFor(Zone zone) {
        Entities entities = zone.getEntities();
        PieceId door = zone.place(piece("door", 0, 0, 1).withOwner(-5)).orThrow().id();
        zone.setAccess(door, Access.OWNER).orThrow();
        entities.spawn(1, new Spawn(HOME)).orThrow();
        equal(Refusal.DENIED, zone.mayChange(door, 1).getWhy());
        equal(Refusal.BLOCKED,
                zone.walker(BodyId.DEFAULT, entities.mover(1)).step(HOME, Direction.EAST).getWhy());
        entities.setGroups(1, List.of(-5L));
        equal(true, zone.mayChange(door, 1).orThrow());
        equal(null, zone.walker(BodyId.DEFAULT, entities.mover(1)).step(HOME, Direction.EAST).getWhy());
        equal(List.of(-5L), entities.groups(1).orThrow());
        equal(null, entities.mover(2));
        equal(1, entities.count());
    }

    public static void aCrowdSharesOneSearchAndABudgetCutsOneShort() {
        try (Zone zone = new Zone(new ZoneOptions().withWorkers(0))) {
            zone.getTerrain().flat(1, new Tile(0, 0), new Tile(31, 31));
            Entities entities = zone.getEntities();
            Orders orders = new Orders(Goal.place(HOME));
            for (int mob = 0; mob < 4; mob++) {
                entities.spawn(mob, new Spawn(new Place(30, mob, 1))).orThrow();
                entities.order(mob, mob < 3 ? orders.withCrowd(true) : orders.withBudget(1)).orThrow();
            }
            Stream.generate(zone::tick).limit(6).forEach(tick -> {});
            equal(2.0, zone.metrics().values().get("zone_nav_local_duration_count"));
            equal(2.0, zone.metrics().values().get("zone_nav_local_duration_bucket{le=\"+Inf\"}"));
            holds(!entities.route(3).orThrow().contains(HOME), entities.route(3));
            entities.order(3, orders);
            Stream.generate(zone::tick).limit(6).forEach(tick -> {});
            holds(entities.route(3).orThrow().contains(HOME), entities.route(3));
        }
    }

    public static void rulesChangeTogetherOrNotAtAll(Zone zone) {
        zone.configure(new Rules().withMustSee(true).withSearchDelay(2).withSearchesPerTick(3));
        fails(WallwalkException.class, "search_period", () ->
                zone.configure(new Rules().withKeepApart(true).withSearchPeriod(0)));
        String rules = zone.apply("{\"op\": \"rules\"}").replace("\"", "");
        holds(Stream.of("must_see:true", "keep_apart:false", "search_delay:2", "searches_per_tick:3")
                .allMatch(rules::contains), rules);
    }

    public static void aMobBreaksIn(Zone zone) {
        Entities entities = zone.getEntities();
        PieceId east = pen(zone).get(0);
        entities.spawn(1, new Spawn(new Place(6, 0, 1)));
        entities.order(1, new Orders(Goal.place(HOME)).withBreakPrice(0.1).withDamage(50).withStepTicks(1)
                .withAttackTicks(1));
        List<Activity> seen = new ArrayList<>();
        for (int tick = 0; tick < 60; tick++) {
            zone.tick();
            seen.add(entities.activity(1).orThrow());
        }
        holds(seen.contains(new Activity(Activity.State.ATTACKING, east)), seen);
        List<Event> events = zone.takeEvents();
        holds(events.contains(new Event.Moved(1, new Place(6, 0, 1), new Place(5, 0, 1))), events);
        holds(events.contains(new Event.Arrived(1, HOME)), events);
        entities.halt(1).orThrow();
        equal(Activity.State.IDLE, entities.activity(1).orThrow().state());
    }

    public static void aSiegeGivesOnlyEventsThatCanBeRead() {
        try (Zone zone = new Zone()) {
            zone.apply("{\"op\": \"siege\", \"mobs\": 20, \"fire\": true}");
            zone.apply("{\"op\": \"siege_tick\", \"n\": 100}");
            holds(zone.takeEvents().stream().map(Object::getClass).distinct().count() > 6,
                    "the kinds of event");
        }
    }

    public static void workersLoadUnderTheBudgetAndAreMeasured() {
        try (Zone zone = new Zone(new ZoneOptions().withWorkers(2).withChunksPerTick(1).withPiecesPerTick(1))) {
            Loader loader = zone.getLoader();
            Voxel origin = new Voxel(0, 0, 0);
            Insertion block = new Insertion(piece("block", 0, 0, 1)).withId(new PieceId(-1));
            long box = loader.load(new Voxels(origin, origin, Voxels.Order.ZXY, new int[] {2}));
            long pieces = loader.insert(List.of(block, block));
            long dropped = loader.load(
                    new Voxels(new Voxel(64, 0, 0), new Voxel(64, 0, 0), Voxels.Order.ZXY, new int[] {2}));
            loader.unloadChunk(2, 0);
            Map<Long, Tick.Job> jobs = finish(zone);
            equal(new Tick.Job(box, null, null, List.of()), jobs.get(box));
            equal("[ok: PieceId[key=-1], refused: TAKEN]", jobs.get(pieces).pieces().toString());
            equal(Refusal.STALE, jobs.get(dropped).why());

            Map<String, Double> metrics = zone.metrics().values();
            equal(1.0, metrics.get("zone_structure_cells"));
            holds(metrics.get("zone_chunk_budget_exhausted{budget=\"derived\"}") > 0, metrics);
            holds(metrics.get("zone_chunk_worker_duration_count") >= 2, metrics);
            try (Zone idle = new Zone()) {
                equal(0.0, idle.metrics().values().get("zone_structure_cells"));
            }
            fails(WallwalkException.class, "piece 0", () ->
                    loader.insert(List.of(new Insertion(piece("wal", 0, 0, 0)))));
        }
        fails(WallwalkException.class, "limit", () -> new Zone(new ZoneOptions().withWorkers(100_000)).close());
    }

    public static void realTerrainHasTheGamesOwnSurfaces() throws IOException {
        if (Tests.outsideData == null) {
            return;
        }
        Path cave = Tests.outsideData.resolve("terrain/cave");
        try (Zone zone = new Zone(); Stream<Path> files = Files.list(cave)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".rle")).toList()) {
                int[] at = numbers(file.getFileName().toString().replace(".rle", ""), "_");
                zone.getLoader().loadChunk(new ChunkAddress(at[0], at[1], at[2]), Files.readAllBytes(file), 0);
            }
            finish(zone).values().forEach(job -> equal(null, job.error()));
            for (String line : Files.readAllLines(cave.resolve("surfaces.txt"))) {
                int[] row = numbers(line, " ");
                List<Surface> found = zone.walker().surfaces(new Tile(row[0], row[1])).orThrow();
                equal(Arrays.stream(row).skip(2).mapToObj(units -> units / 255.0).toList(),
                        found.stream().map(Surface::height).toList());
            }
        }
    }

    private static int[] numbers(String text, String separator) {
        return Stream.of(text.strip().split(separator)).mapToInt(Integer::parseInt).toArray();
    }

    private static Map<Long, Tick.Job> finish(Zone zone) {
        Map<Long, Tick.Job> jobs = new HashMap<>();
        while (zone.getLoader().pending() > 0) {
            zone.tick().finished().forEach(job -> jobs.put(job.ticket(), job));
        }
        return jobs;
    }
}
