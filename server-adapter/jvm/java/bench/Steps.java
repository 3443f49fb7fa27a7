package bench;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import wallwalk.Direction;
import wallwalk.Placement;
import wallwalk.Snapshot;
import wallwalk.Voxel;
import wallwalk.Walker;
import wallwalk.Zone;

/** Takes the steps that xtask/bench/examples/steps.rs wrote, and prints the figures of `cargo xtask bench jvm`. */
final class Steps {
    private static final int SAMPLES = 4000;
    private static final int FEW_SAMPLES = 20;

    private final int[] xs;
    private final int[] ys;
    private final double[] heights;
    private final Direction[] directions;
    private final long allowed;

    /** Each row is x, y, height, direction, and 1 if Rust was allowed the step. */
    private Steps(List<String[]> rows) {
        xs = rows.stream().mapToInt(row -> Integer.parseInt(row[0])).toArray();
        ys = rows.stream().mapToInt(row -> Integer.parseInt(row[1])).toArray();
        heights = rows.stream().mapToDouble(row -> Double.parseDouble(row[2])).toArray();
        directions = rows.stream().map(row -> Direction.values()[Integer.parseInt(row[3])])
                .toArray(Direction[]::new);
        allowed = rows.stream().filter(row -> row[4].equals("1")).count();
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> lines = Files.readAllLines(Path.of(arguments[0]));
        Steps steps = new Steps(
                lines.stream().filter(line -> line.charAt(0) != '{').map(line -> line.split(" ")).toList());
        try (Zone zone = new Zone()) {
            lines.stream().filter(line -> line.charAt(0) == '{').forEach(zone::apply);
            Walker live = zone.walker();
            System.out.println(steps.time(live));
            try (Snapshot snapshot = zone.snapshot()) {
                System.out.println(steps.time(snapshot.walker()));
                System.out.println(steps.timeBesideAnother(snapshot.walker()));
            }
            System.out.println(steps.bytes(live));
            Placement block = new Placement("block", new Voxel(0, 0, 200)).withAnchored(true);
            System.out.println(median(20, SAMPLES, () -> {
                for (int round = 0; round < 20; round++) {
                    zone.remove(zone.place(block).orThrow().id());
                }
            }));
        }
        try (Zone zone = new Zone()) {
            zone.apply("{\"op\": \"demo_ground\", \"pieces\": 48000}");
            zone.apply("{\"op\": \"demo_castle\", \"pieces\": 48000}");
            System.out.println(median(1, FEW_SAMPLES, zone::records));
            System.out.println(median(1, FEW_SAMPLES, zone::save));
        }
    }

    private void takeAll(Walker walker) {
        int taken = 0;
        for (int step = 0; step < xs.length; step++) {
            double to = walker.stepHeight(xs[step], ys[step], heights[step], directions[step]);
            taken += Double.isNaN(to) ? 0 : 1;
        }
        if (taken != allowed) {
            throw new AssertionError("Java was allowed " + taken + " steps, and Rust " + allowed);
        }
    }

    private double time(Walker walker) {
        return median(xs.length, SAMPLES, () -> takeAll(walker));
    }

    private double timeBesideAnother(Walker walker) throws InterruptedException {
        AtomicBoolean isOver = new AtomicBoolean();
        Thread other = new Thread(() -> {
            while (!isOver.get()) {
                takeAll(walker);
            }
        });
        other.start();
        try {
            return time(walker);
        } finally {
            isOver.set(true);
            other.join();
        }
    }

    private double bytes(Walker walker) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        threads.getCurrentThreadAllocatedBytes();
        long before = threads.getCurrentThreadAllocatedBytes();
        takeAll(walker);
        return (threads.getCurrentThreadAllocatedBytes() - before) / (double) xs.length;
    }

    /** The nanoseconds of one of the calls that {@code work} makes. The first half of the samples is warm-up. */
    private static double median(int calls, int samples, Runnable work) {
        long[] times = new long[samples];
        for (int sample = 0; sample < samples; sample++) {
            long start = System.nanoTime();
            work.run();
            times[sample] = System.nanoTime() - start;
        }
        Arrays.sort(times, samples / 2, samples);
        return times[samples * 3 / 4] / (double) calls;
    }
}
