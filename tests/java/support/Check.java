package support;

import java.util.Objects;
import java.util.function.BooleanSupplier;

/** Assertions for the tests. A failure ends the VM with status 1, whichever thread it is on. */
public final class Check {
    /** Enough calls for a method to reach the highest level of compilation. */
    public static final int HOT = 12_000;

    private static final long PATIENCE_NANOSECONDS = 60_000_000_000L;

    public interface Action {
        void run() throws Throwable;
    }

    private Check() {}

    public static AssertionError fail(String message) { return fail(message, null); }

    private static AssertionError fail(String message, Throwable cause) {
        AssertionError error = new AssertionError(message, cause);
        error.printStackTrace();
        Runtime.getRuntime().halt(1);
        return error;
    }

    public static void that(boolean condition) {
        if (!condition) fail("the condition is false");
    }

    public static void equal(long expected, long actual) {
        if (expected != actual) fail("expected " + expected + ", found " + actual);
    }

    /** Tells the two zeros apart, and takes all NaNs as equal. */
    public static void equal(double expected, double actual) {
        if (Double.compare(expected, actual) != 0) fail("expected " + expected + ", found " + actual);
    }

    public static void equal(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) fail("expected " + expected + ", found " + actual);
    }

    public static void same(Object expected, Object actual) {
        if (expected != actual) fail("expected the very object " + expected + ", found " + actual);
    }

    /** The action must throw exactly this class. */
    public static <T extends Throwable> T thrown(Class<T> expected, Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            if (thrown.getClass() == expected) return expected.cast(thrown);
            throw fail("expected " + expected.getName(), thrown);
        }
        throw fail("expected " + expected.getName() + ", but nothing was thrown");
    }

    public static void thrown(Class<? extends Throwable> expected, String message, Action action) {
        equal(message, thrown(expected, action).getMessage());
    }

    /** Runs the action while it is interpreted, and on until it has been compiled. */
    public static void hot(Action action) throws Throwable {
        for (int round = 0; round < HOT; round++) action.run();
    }

    public static void eventually(BooleanSupplier condition) throws InterruptedException {
        for (long start = System.nanoTime(); !condition.getAsBoolean(); Thread.sleep(1))
            if (System.nanoTime() - start > PATIENCE_NANOSECONDS) fail("the condition stays false");
    }

    public static void collectUntil(BooleanSupplier condition) throws InterruptedException {
        eventually(() -> {
            System.gc();
            return condition.getAsBoolean();
        });
    }

    /** Starts a thread on which any exception fails the test. */
    public static Thread start(Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Throwable thrown) {
                fail("uncaught on a test's thread", thrown);
            }
        });
        thread.start();
        return thread;
    }

    /** Runs the action on several threads at once, and waits for them. */
    public static void inParallel(int count, Action action) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int index = 0; index < count; index++) threads[index] = start(action);
        for (Thread thread : threads) thread.join();
    }
}
