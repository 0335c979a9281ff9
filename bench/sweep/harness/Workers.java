package harness;

import java.util.concurrent.atomic.AtomicLong;

public final class Workers {
    /** Runs the operation so many times in all, spread over the threads. The index is the thread's. */
    public static long together(int threads, int operations, Sweep.Operation operation) throws InterruptedException {
        Thread[] workers = new Thread[threads];
        AtomicLong sum = new AtomicLong();
        for (int number = 0; number < threads; number++) {
            int own = number;
            workers[number] = new Thread(() -> {
                long part = 0;
                try {
                    for (int count = operations / threads; count > 0; count--) part += operation.run(own);
                } catch (Throwable failure) {
                    throw new AssertionError(failure);
                }
                sum.addAndGet(part);
            });
            workers[number].start();
        }
        for (Thread worker : workers) worker.join();
        return sum.get();
    }
}
