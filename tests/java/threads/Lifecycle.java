package threads;

import static support.Check.*;

import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The states of a thread, and how interruption ends each kind of waiting. */
public class Lifecycle {
    static final Object LOCK = new Object();

    static void interruptedIn(Thread.State state, String method, Action waiting) throws Throwable {
        Thread thread = start(() -> {
            thrown(InterruptedException.class, waiting);
            that(!Thread.currentThread().isInterrupted());
        });
        eventually(() -> thread.getState() == state);
        that(Arrays.stream(thread.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals(method)));
        that(Thread.getAllStackTraces().containsKey(thread));
        thread.interrupt();
        thread.join();
        that(thread.getState() == Thread.State.TERMINATED && !thread.isAlive());

        Thread.currentThread().interrupt();  // Now before the waiting begins.
        thrown(InterruptedException.class, waiting);
    }

    static void waitFor(long milliseconds) throws InterruptedException {
        synchronized (LOCK) {
            LOCK.wait(milliseconds);
        }
    }

    static void lasts(long milliseconds, Action action) throws Throwable {
        long start = System.nanoTime();
        action.run();
        that(System.nanoTime() - start >= milliseconds * 1_000_000);
    }

    public static void main(String[] arguments) throws Throwable {
        Thread main = Thread.currentThread();
        equal("main main", main.getName() + " " + main.getThreadGroup().getName());
        that(main.isAlive() && !main.isDaemon() && main.getState() == Thread.State.RUNNABLE);

        interruptedIn(Thread.State.TIMED_WAITING, "sleep", () -> Thread.sleep(Long.MAX_VALUE));
        interruptedIn(Thread.State.WAITING, "wait", () -> waitFor(0));
        interruptedIn(Thread.State.TIMED_WAITING, "wait", () -> waitFor(Long.MAX_VALUE));
        interruptedIn(Thread.State.WAITING, "park", new CountDownLatch(1)::await);
        lasts(20, () -> Thread.sleep(20));
        lasts(20, () -> waitFor(20));
        thrown(IllegalArgumentException.class, () -> Thread.sleep(-1));

        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(System.currentTimeMillis() + 5);

        Throwable[] uncaught = new Throwable[1];
        Thread failing = new Thread(() -> { throw new IllegalStateException(); });
        same(Thread.State.NEW, failing.getState());
        failing.setUncaughtExceptionHandler((thread, thrown) -> uncaught[0] = thrown);
        failing.start();
        failing.join();
        same(IllegalStateException.class, uncaught[0].getClass());
        thrown(IllegalThreadStateException.class, failing::start);

        AtomicInteger ran = new AtomicInteger();
        for (int round = 0; round < 10; round++) inParallel(50, ran::incrementAndGet);
        Thread stopped = new Thread(ran::incrementAndGet);
        stopped.stop();
        stopped.start();
        stopped.join();
        equal(500, ran.get());
    }
}
