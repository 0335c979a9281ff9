package harness;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Times named cases, and prints a line for each: its name, nanoseconds per operation, and a checksum.
 *
 * <p>An area is a class whose main method calls {@link #time} and {@link #job}. The property sweep.cases, if it is not
 * empty, has lines of which a case's name must contain one.
 */
public final class Sweep {
    /** The result is consumed. For the first indices it must depend only on the index: they make the checksum. */
    public interface Operation {
        long run(int index) throws Throwable;
    }

    interface Repeater {
        long repeat(Operation operation, int count) throws Throwable;
    }

    private static final long MILLISECOND = 1_000_000;
    private static final long LEAST_WARM_UP = 30 * MILLISECOND, ENOUGH_WARM_UP = 150 * MILLISECOND;
    private static final long LONGEST_WARM_UP = 800 * MILLISECOND, ROUND = 15 * MILLISECOND;
    // HotSpot hands a method to C2 after 5,000 calls of its profiling code, or fewer if it loops.
    private static final int WARM_BATCHES = 6000, WARM_OPERATIONS = 30_000;
    private static final long WARMING_BATCH = 5_000, TIMED_BATCH = 500_000;
    private static final int ROUNDS = 3, CHECKED_OPERATIONS = 8;
    private static final String[] SELECTED = System.getProperty("sweep.cases", "").split("\n");
    private static final Set<String> OTHER_TASKS = new HashSet<>();

    private static volatile long sink;

    private final Operation operation;
    private final Repeater repeater = newRepeater();
    private int batch = 1;
    private long batches, operations;

    private Sweep(Operation operation) throws Exception {
        this.operation = operation;
    }

    /** Lets an area skip costly preparation. */
    public static boolean selected(String name) {
        for (String part : SELECTED)
            if (name.contains(part)) return true;
        return false;
    }

    /** Times an operation of at most a few milliseconds at its peak, as the median of three rounds. */
    public static void time(String name, Operation operation) throws Throwable {
        if (!selected(name)) return;
        Sweep sweep = new Sweep(operation);
        sweep.warmUp();
        double[] rounds = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) rounds[round] = sweep.runFor(ROUND, TIMED_BATCH);
        report(name, rounds, sweep.repeater.repeat(operation, CHECKED_OPERATIONS));
    }

    /** Times a long job of so many units, as the median of three runs with no warm-up. The index is the run's. */
    public static void job(String name, long units, Operation job) throws Throwable {
        if (!selected(name)) return;
        double[] rounds = new double[ROUNDS];
        long checksum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            checksum += job.run(round);
            rounds[round] = (double) (System.nanoTime() - start) / units;
        }
        report(name, rounds, checksum);
    }

    private static void report(String name, double[] rounds, long checksum) {
        Arrays.sort(rounds);
        System.out.println(name + "\t" + rounds[ROUNDS / 2] + "\t" + checksum);
    }

    /** A copy of the loop's class, whose call of the operation has a profile and compiled code of its own. */
    private static Repeater newRepeater() throws Exception {
        try (var file = Sweep.class.getResourceAsStream("Loop.class")) {
            Class<?> copy = MethodHandles.lookup().defineHiddenClass(file.readAllBytes(), true).lookupClass();
            return (Repeater) copy.getDeclaredConstructor().newInstance();
        }
    }

    /** Runs until the code has been called often enough, and the compilers have then had nothing to do for a while. */
    private void warmUp() throws Throwable {
        long start = System.nanoTime();
        for (int quietLooks = 0; quietLooks < 3; ) {
            runFor(4 * MILLISECOND, WARMING_BATCH);
            long elapsed = System.nanoTime() - start;
            if (elapsed > LONGEST_WARM_UP) return;
            boolean often = batches >= WARM_BATCHES && operations >= WARM_OPERATIONS;
            if (elapsed < (often ? LEAST_WARM_UP : ENOUGH_WARM_UP)) continue;
            if (isCompiling()) {
                quietLooks = 0;
                batches = Math.min(batches, WARM_BATCHES / 2);  // New code may have to earn the next tier.
            } else {
                quietLooks++;
            }
        }
    }

    /** Returns nanoseconds per operation. The clock is read between batches, which adapt to the given length. */
    private double runFor(long duration, long batchDuration) throws Throwable {
        long start = System.nanoTime(), now = start, operationsBefore = operations;
        while (now - start < duration) {
            long before = now;
            sink = repeater.repeat(operation, batch);
            now = System.nanoTime();
            batches++;
            operations += batch;
            if (now - before < batchDuration / 2 && batch < 1 << 24) batch *= 2;
            else if (now - before > batchDuration * 2 && batch > 1) batch /= 2;
        }
        return (double) (now - start) / (operations - operationsBefore);
    }

    /** Whether a compiler's thread is runnable. Both VMs name theirs so. */
    private static boolean isCompiling() {
        for (String task : new File("/proc/self/task").list()) {
            if (OTHER_TASKS.contains(task)) continue;
            try (FileInputStream file = new FileInputStream("/proc/self/task/" + task + "/stat")) {
                String status = new String(file.readNBytes(48));
                if (!status.contains("ompiler")) OTHER_TASKS.add(task);
                else if (status.contains(") R ")) return true;
            } catch (IOException ended) {
                continue;
            }
        }
        return false;
    }
}
