import static harness.Sweep.*;
import static harness.Workers.together;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.stream.IntStream;

/** The life of threads, their locks, and handing work from one to another. */
public class Threads {
    static final Object LOCK = new Object();
    static long total;
    static int turn;

    static long takeTurn(int own, int threads) throws InterruptedException {
        synchronized (LOCK) {
            while (turn != own) LOCK.wait();
            turn = (turn + 1) % threads;
            LOCK.notifyAll();
            return 1;
        }
    }

    static long nest(Object[] locks, int depth) {
        synchronized (locks[depth % locks.length]) {
            return depth == 0 ? 0 : nest(locks, depth - 1) + 1;
        }
    }

    static void alone() throws Throwable {
        Object plain = new Object(), hashed = new Object(), waitedOn = new Object();
        hashed.hashCode();
        synchronized (waitedOn) {
            waitedOn.wait(1);
        }
        Object[] one = {plain}, many = IntStream.range(0, 21).mapToObj(index -> new Object()).toArray();
        time("lock", i -> { synchronized (plain) { return i; } });
        time("lock an object with a hash", i -> { synchronized (hashed) { return i; } });
        time("lock an object that was waited on", i -> { synchronized (waitedOn) { return i; } });
        time("lock one object 20 deep", i -> nest(one, 20));
        time("lock 20 objects", i -> nest(many, 20));
        time("notifyAll with no waiter", i -> { synchronized (plain) { plain.notifyAll(); return i; } });
        time("holdsLock", i -> { synchronized (plain) { return Thread.holdsLock(plain) ? 1 : 0; } });
        ThreadLocal<int[]> local = ThreadLocal.withInitial(() -> new int[] {7});
        time("ThreadLocal", i -> local.get()[0]);
        time("interrupt oneself", i -> { Thread.currentThread().interrupt(); return Thread.interrupted() ? 1 : 0; });
        time("unpark and park oneself",
             i -> { LockSupport.unpark(Thread.currentThread()); LockSupport.park(); return i; });
        time("yield", i -> { Thread.yield(); return i; });
        time("parkNanos of 10 µs", i -> { LockSupport.parkNanos(10_000); return i; });
        time("setName, getState and isAlive", i -> {
            Thread self = Thread.currentThread();
            self.setName("main");
            return self.getState().ordinal() + (self.isAlive() ? 1 : 0);
        });
        time("nanoTime and currentTimeMillis", i -> (System.nanoTime() | System.currentTimeMillis()) == 0 ? 0 : 1);
        time("Instant.now", i -> Long.signum(java.time.Instant.now().getEpochSecond()));
        time("availableProcessors", i -> Runtime.getRuntime().availableProcessors());
    }

    static void contended() throws Throwable {
        for (int threads : new int[] {2, 8, 64}) {
            job("monitor, threads: " + threads, 1 << 20, run -> together(threads, 1 << 20, own -> {
                synchronized (LOCK) {
                    total++;
                    return 1;
                }
            }));
            Map<Integer, Integer> shared = Collections.synchronizedMap(new TreeMap<>());
            job("synchronized map, threads: " + threads, 1 << 18, run -> together(threads, 1 << 18, own -> {
                shared.merge(ThreadLocalRandom.current().nextInt(4096), 1, Integer::sum);
                return 1;
            }));
            int turns = 8192 / threads;
            job("wait and notifyAll, threads: " + threads, turns,
                run -> together(threads, turns, own -> takeTurn(own, threads)));
        }
        ReentrantLock lock = new ReentrantLock();
        job("ReentrantLock, threads: 8", 1 << 20, run -> together(8, 1 << 20, own -> {
            lock.lock();
            total++;
            lock.unlock();
            return 1;
        }));
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(64);
        job("blocking queue, threads: 4", 1 << 17, run -> together(4, 1 << 17, own -> {
            if (own % 2 == 0) return queue.take();
            queue.put(1);
            return 0;
        }));
        ExecutorService pool = Executors.newFixedThreadPool(4);
        time("submit to a pool and wait", i -> pool.submit(() -> i).get());
        pool.shutdown();
        time("parallel stream of 10,000", i -> IntStream.range(0, 10_000).parallel().mapToLong(n -> n * 3L).sum());
    }

    public static void main(String[] arguments) throws Throwable {
        alone();
        contended();
        time("start and join", i -> together(1, 1, own -> 1));
        for (int threads : new int[] {20, 2000}) {
            job("start, meet and end, threads: " + threads, threads, run -> {
                CyclicBarrier barrier = new CyclicBarrier(threads);
                return together(threads, threads, own -> barrier.await());
            });
        }
        time("interrupt a sleeper", i -> {
            FutureTask<Void> sleep = new FutureTask<>(() -> { Thread.sleep(60_000); return null; });
            Thread sleeper = new Thread(sleep);
            sleeper.start();
            sleeper.interrupt();
            sleeper.join();
            return sleep.isDone() ? 1 : 0;
        });
    }
}
