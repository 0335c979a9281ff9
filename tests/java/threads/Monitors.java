package threads;

import static support.Check.*;

import java.util.concurrent.atomic.AtomicInteger;

public class Monitors {
    int count;
    Integer mailbox;

    synchronized void increment() { count++; }

    static void exclusion() throws Throwable {
        Monitors shared = new Monitors();
        int hash = shared.hashCode();
        inParallel(4, () -> {
            for (int round = 0; round < 50_000; round++) {
                shared.increment();
                synchronized (shared) {
                    shared.increment();
                    if (round % 5000 == 0) Thread.yield();
                }
            }
        });
        equal(400_000, shared.count);
        equal(hash, shared.hashCode());
    }

    synchronized void put(int value) throws InterruptedException {
        while (mailbox != null) wait();
        mailbox = value;
        notifyAll();
    }

    synchronized int take() throws InterruptedException {
        while (mailbox == null) wait();
        int value = mailbox;
        mailbox = null;
        notifyAll();
        return value;
    }

    static void handOver() throws Throwable {
        Monitors shared = new Monitors();
        AtomicInteger sum = new AtomicInteger();
        Thread consumers = start(() -> inParallel(2, () -> {
            for (int round = 0; round < 1000; round++) sum.addAndGet(shared.take());
        }));
        inParallel(2, () -> {
            for (int value = 1; value <= 1000; value++) shared.put(value);
        });
        consumers.join();
        equal(1_001_000, sum.get());
    }

    static void holding(Object[] locks, int depth, Action action) throws Throwable {
        if (depth == 0) {
            action.run();
            return;
        }
        synchronized (locks[depth % locks.length]) {
            holding(locks, depth - 1, action);
            that(Thread.holdsLock(locks[depth % locks.length]));
        }
    }

    // Waiting gives up every level of one lock and none of the others, even as the objects move.
    static void interleaved() throws Throwable {
        Object[] locks = {new Object(), new Object(), new int[0]};
        Thread[] blocked = new Thread[1];
        holding(locks, 600, () -> {
            blocked[0] = start(() -> {
                synchronized (locks[1]) {}
            });
            eventually(() -> blocked[0].getState() == Thread.State.BLOCKED);
            int hash = locks[2].hashCode();
            start(() -> {
                synchronized (locks[0]) {
                    System.gc();
                    locks[0].notify();
                }
            });
            locks[0].wait();
            same(Thread.State.BLOCKED, blocked[0].getState());
            equal(hash, locks[2].hashCode());
        });
        blocked[0].join();
        for (Object lock : locks) that(!Thread.holdsLock(lock));
    }

    public static void main(String[] arguments) throws Throwable {
        exclusion();
        handOver();
        interleaved();
        thrown(IllegalMonitorStateException.class, new Object()::wait);
        thrown(IllegalMonitorStateException.class, new Object()::notifyAll);
    }
}
