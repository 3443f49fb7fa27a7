package test;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import wallwalk.PieceId;
import wallwalk.Placement;
import wallwalk.Tile;
import wallwalk.Voxel;
import wallwalk.Zone;

/** Runs every public method of the suites. One that takes a zone gets a new one, with ground at 1 m. */
final class Tests {
    private static final List<Class<?>> SUITES = List.of(
            PieceTests.class, WalkTests.class, SightTests.class, WorldTests.class, ServerTests.class,
            HostTests.class, LifetimeTests.class, EnumTests.class);

    static Path checkout;
    /** Null where the tests that need it are skipped. */
    static Path outsideData;

    private Tests() {}

    public static void main(String[] arguments) throws IllegalAccessException {
        checkout = Path.of(arguments[0]);
        outsideData = arguments.length > 1 ? Path.of(arguments[1]) : null;
        List<Method> tests = SUITES.stream().flatMap(suite -> Arrays.stream(suite.getDeclaredMethods()))
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .sorted(Comparator.comparing(Method::toString)).toList();
        int failed = 0;
        for (Method test : tests) {
            try (Zone zone = flatZone()) {
                test.invoke(null, Arrays.copyOf(new Object[] {zone}, test.getParameterCount()));
            } catch (InvocationTargetException failure) {
                failed++;
                System.err.println("FAILED " + test.getName());
                failure.getCause().printStackTrace();
            }
        }
        System.err.println((tests.size() - failed) + " passed, " + failed + " failed");
        System.exit(failed == 0 ? 0 : 1);
    }

    static Zone flatZone() {
        Zone zone = new Zone();
        zone.getTerrain().flat(1, new Tile(-32, -32), new Tile(31, 31));
        zone.takeEvents();
        return zone;
    }

    static Placement piece(String kind, int x, int y, int z) {
        return new Placement(kind, new Voxel(x, y, z));
    }

    static PieceId place(Zone zone, String kind, int x, int y, int z) {
        return zone.place(piece(kind, x, y, z)).orThrow().id();
    }

    /** Four walls round the tiles from (0, 0) to (1, 1). The first is the east one. */
    static List<PieceId> pen(Zone zone) {
        return List.of(
                place(zone, "wall", 1, 0, 1), place(zone, "wall", -1, 0, 1),
                zone.place(piece("wall", 0, 0, 1).withTurns(1)).orThrow().id(),
                zone.place(piece("wall", 0, 2, 1).withTurns(1)).orThrow().id());
    }

    static void equal(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError("expected " + expected + ", but got " + actual);
        }
    }

    static void holds(boolean condition, Object about) {
        if (!condition) {
            throw new AssertionError("not as expected: " + about);
        }
    }

    static void fails(Class<? extends Throwable> type, String partOfMessage, Runnable call) {
        try {
            call.run();
        } catch (RuntimeException | Error thrown) {
            holds(type.isInstance(thrown) && String.valueOf(thrown.getMessage()).contains(partOfMessage),
                    thrown);
            return;
        }
        throw new AssertionError("expected " + type.getSimpleName() + " about " + partOfMessage);
    }
}
