package compiler;

import static support.Check.*;

import java.util.concurrent.CountDownLatch;

/** Code is compiled on an assumption, which then fails while that code is running. */
// flags: -Xbatch
public class Deoptimization {
    static int effects;

    // The innermost of three inlined frames takes a branch for the first time, under two locks.
    static double inner(int value, Object lock) {
        effects++;
        if (value < 0) return Thread.holdsLock(lock) && Thread.holdsLock(Deoptimization.class) ? 0.25 : -1;
        return 0.5;
    }

    static synchronized double middle(long wide, int value, Object lock) { return wide + inner(value, lock); }

    static double outer(int value, float single) {
        Object lock = new Object();
        synchronized (lock) {
            return single + middle(1L << 40, value, lock);
        }
    }

    static void untakenBranch() throws Throwable {
        hot(() -> equal((float) (1L << 40) + 2.5, outer(1, 2)));
        equal((float) (1L << 40) + 2.25, outer(-1, 2));
        equal(HOT + 1, effects);
        that(!Thread.holdsLock(Deoptimization.class));
    }

    static class Only {
        int value() { return 1; }
    }

    static class Newcomer extends Only {
        int value() { return 100; }
    }

    static Only current = new Only();

    // The call loads a class that overrides what the caller has inlined.
    static int aroundCall(Action action) throws Throwable {
        int before = current.value();
        action.run();
        return before + current.value();
    }

    static void classLoading() throws Throwable {
        Action[] idle = {() -> {}, () -> effects++, () -> effects--};
        for (int round = 0; round < HOT; round++) equal(2, aroundCall(idle[round % 3]));

        CountDownLatch waiting = new CountDownLatch(2), loaded = new CountDownLatch(1);
        Thread returning = start(() -> equal(101, aroundCall(() -> {
            waiting.countDown();
            loaded.await();
        })));
        Thread throwing = start(() -> thrown(IllegalStateException.class, () -> aroundCall(() -> {
            waiting.countDown();
            loaded.await();
            throw new IllegalStateException();
        })));
        waiting.await();
        equal(101, aroundCall(() -> {
            current = (Only) Class.forName("compiler.Deoptimization$Newcomer").getDeclaredConstructor().newInstance();
            System.gc();
        }));
        loaded.countDown();
        returning.join();
        throwing.join();
    }

    static int recursive(int depth, Object leaf) {
        return depth == 0 ? ((Comparable<?>) leaf).hashCode() : recursive(depth - 1, leaf) + depth;
    }

    static void manyFrames() throws Throwable {
        hot(() -> equal(7, recursive(3, 1)));
        equal(125_250 + 'a', recursive(500, "a"));
    }

    public static void main(String[] arguments) throws Throwable {
        untakenBranch();
        classLoading();
        manyFrames();
    }
}
