package test;

import static test.Tests.equal;
import static test.Tests.fails;
import static test.Tests.flatZone;
import static test.Tests.holds;
import static test.Tests.pen;
import static test.Tests.piece;
import static test.Tests.place;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import wallwalk.Access;
import wallwalk.BodyId;
import wallwalk.Direction;
import wallwalk.FlowField;
import wallwalk.Goal;
import wallwalk.Mover;
import wallwalk.PathOptions;
import wallwalk.Perception;
import wallwalk.PieceId;
import wallwalk.Place;
import wallwalk.Refusal;
import wallwalk.Search;
import wallwalk.Snapshot;
import wallwalk.Terrain;
import wallwalk.Tile;
import wallwalk.Walker;
import wallwalk.World;
import wallwalk.Zone;

/** Snapshots, threads and closing. */
final class LifetimeTests {
    private LifetimeTests() {}

    private static final int THREADS = 4;
    private static final Place START = new Place(1, 0, 1);

    public static void aSnapshotKeepsItsMomentAndOutlivesItsZone(Zone zone) {
        PieceId east = pen(zone).get(0);
        long hash = zone.hash();
        try (Snapshot snapshot = zone.snapshot()) {
            zone.remove(east);
            zone.close();
            CompletableFuture.runAsync(() -> {
                equal(Refusal.BLOCKED, snapshot.walker().step(START, Direction.EAST).getWhy());
                equal(300, snapshot.piece(east).hp());
                equal(hash, snapshot.hash());
            }).join();
        }
    }

    public static void useAfterCloseIsAnException(Zone zone) {
        Walker walker = zone.walker();
        Terrain terrain = zone.getTerrain();
        Snapshot snapshot = zone.snapshot();
        Search search = walker.search(START, Goal.place(START), PathOptions.DEFAULT).orThrow();
        FlowField field = walker.flowField(Goal.place(START), List.of(START), PathOptions.DEFAULT).orThrow();
        Perception perception = new Perception();
        List<Runnable> closers =
                List.of(perception::close, field::close, search::close, snapshot::close, zone::close);
        closers.forEach(Runnable::run);
        closers.forEach(Runnable::run);

        Class<IllegalStateException> closed = IllegalStateException.class;
        fails(closed, "the zone is closed", zone::tick);
        fails(closed, "the zone is closed", () -> walker.stepHeight(0, 0, 1, Direction.EAST));
        fails(closed, "the zone is closed", () -> terrain.unload(new Tile(0, 0), new Tile(1, 1)));
        fails(closed, "the snapshot is closed", snapshot::hash);
        fails(closed, "the search is closed", () -> search.advance(1));
        fails(closed, "the flow field is closed", () -> field.next(START));
        fails(closed, "the perception is closed", perception::stats);
    }

    public static void closingUnderOtherThreadsEndsEachWithAnException() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            for (int round = 0; round < 40; round++) {
                Zone zone = flatZone();
                pen(zone);
                World world = round % 2 == 0 ? zone : zone.snapshot();
                if (world != zone) {
                    // The snapshot alone now keeps the chunks, so closing it frees them.
                    zone.close();
                }
                CountDownLatch started = new CountDownLatch(THREADS);
                List<Future<?>> askers = new ArrayList<>();
                for (int thread = 0; thread < THREADS; thread++) {
                    askers.add(pool.submit(() ->
                            fails(IllegalStateException.class, "closed", () -> ask(world, started))));
                }
                started.await();
                Thread rival = new Thread(world::close);
                rival.start();
                world.close();
                rival.join();
                for (Future<?> asker : askers) {
                    asker.get();
                }
            }
        } finally {
            pool.shutdownNow();
        }
    }

    public static void changesFromManyThreadsTakeTurns(Zone zone) {
        IntStream.range(0, THREADS)
                .mapToObj(y -> CompletableFuture.runAsync(
                        () -> IntStream.range(-30, 30).forEach(x -> place(zone, "block", x, y, 1)),
                        task -> new Thread(task).start()))
                .toList().forEach(CompletableFuture::join);
        equal(60 * THREADS, zone.pieceCount());
    }

    public static void aWalkerKeepsItsZoneAndMoverFromTheCollector() {
        Walker walker = doorway();
        for (int round = 0; round < 3; round++) {
            System.gc();
            equal(1.0, walker.stepHeight(1, 0, 1, Direction.EAST));
        }
    }

    private static Walker doorway() {
        Zone zone = flatZone();
        zone.setAccess(zone.place(piece("door", 1, 0, 1).withOwner(3)).orThrow().id(), Access.OWNER);
        return zone.walker(BodyId.DEFAULT, new Mover(null, List.of(3L), true));
    }

    private static void ask(World world, CountDownLatch started) {
        started.countDown();
        while (true) {
            equal(Refusal.BLOCKED, world.walker().stepRefusal(1, 0, 1, Direction.EAST));
            holds(world.walker().path(new Place(30, 0, 1), new Place(-30, 0, 1)).orThrow().isFound(), "a path");
            equal(4, world.pieces().size());
        }
    }
}
