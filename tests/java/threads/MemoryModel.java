package threads;

import static support.Check.*;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

public class MemoryModel {
    static final int ROUNDS = 100_000;

    static volatile boolean isPublished;
    static int payload;
    static volatile int left, right;

    // The loop gets compiled, and must neither hoist its load nor keep a collection waiting.
    static void publication() throws Throwable {
        Thread spinner = start(() -> {
            while (!isPublished) {}
            equal(42, payload);
        });
        Thread.sleep(100);
        System.gc();
        payload = 42;
        isPublished = true;
        spinner.join();
    }

    // If a volatile store could pass a later load, both threads could miss each other's store of one round.
    static void storeThenLoad() throws Throwable {
        int[] seenByLeft = new int[ROUNDS + 1], seenByRight = new int[ROUNDS + 1];
        AtomicInteger arrived = new AtomicInteger();
        inParallel(2, () -> {
            boolean isLeft = arrived.incrementAndGet() == 1;
            while (arrived.get() < 2) Thread.onSpinWait();
            for (int round = 1; round <= ROUNDS; round++) {
                if (isLeft) {
                    left = round;
                    seenByLeft[round] = right;
                } else {
                    right = round;
                    seenByRight[round] = left;
                }
            }
        });
        for (int round = 1; round <= ROUNDS; round++)
            if (seenByLeft[round] < ROUNDS) that(seenByRight[seenByLeft[round] + 1] >= round);
    }

    record Node(long value, Node next) {}

    static void atomics() throws Throwable {
        AtomicLong counter = new AtomicLong();
        AtomicReference<Node> stack = new AtomicReference<>();
        inParallel(4, () -> {
            for (int round = 0; round < HOT; round++) {
                long value = counter.incrementAndGet();
                for (Node top = stack.get(); !stack.compareAndSet(top, new Node(value, top));) top = stack.get();
            }
        });
        long sum = 0, count = 4L * HOT;
        for (Node node = stack.get(); node != null; node = node.next) sum += node.value;
        equal(count * (count + 1) / 2, sum);
    }

    public static void main(String[] arguments) throws Throwable {
        publication();
        storeThenLoad();
        atomics();
    }
}
