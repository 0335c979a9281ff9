package threads;

import static support.Check.*;

import java.util.concurrent.*;
import java.util.stream.LongStream;

/** java.util.concurrent leans on Unsafe, VarHandles and parking all at once. */
public class Pools {
    public static void main(String[] arguments) throws Throwable {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        ConcurrentHashMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        CyclicBarrier barrier = new CyclicBarrier(4);
        Callable<Integer> task = () -> {
            barrier.await();
            for (int round = 0; round < HOT; round++) counts.merge(round % 1000, 1, Integer::sum);
            return HOT;
        };
        int total = 0;
        for (Future<Integer> result : pool.invokeAll(java.util.Collections.nCopies(4, task))) total += result.get();
        equal(total, counts.values().stream().mapToInt(Integer::intValue).sum());

        equal("42", CompletableFuture.supplyAsync(() -> 6, pool).thenApplyAsync(six -> "" + six * 7, pool).get());
        pool.shutdown();
        that(pool.awaitTermination(1, TimeUnit.MINUTES));
        equal(2_499_950_000L, LongStream.range(0, 100_000).parallel().filter(value -> value % 2 == 0).sum());
    }
}
