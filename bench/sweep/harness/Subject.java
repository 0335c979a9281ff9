package harness;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** What tools look at: so many orders of six small objects, and so many threads. It ends with its input. */
public final class Subject {
    record Order(long number, String customer, int[] lines) {}

    private static final Map<Long, Order> ORDERS = new HashMap<>();

    private static void parkAtDepth(int depth, CountDownLatch arrived) {
        if (depth > 0) parkAtDepth(depth - 1, arrived);
        arrived.countDown();
        while (true) LockSupport.park();
    }

    /** Starts threads that park 20 calls deep, and returns the last. */
    public static Thread addThreads(int count) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(count);
        Thread thread = null;
        for (int index = 0; index < count; index++) {
            thread = new Thread(() -> parkAtDepth(20, arrived));
            thread.setDaemon(true);
            thread.start();
        }
        arrived.await();
        return thread;
    }

    public static void main(String[] arguments) throws Exception {
        for (long number = Long.parseLong(arguments[0]); number > 0; number--)
            ORDERS.put(number, new Order(number, "customer " + number, new int[8]));
        addThreads(Integer.parseInt(arguments[1]));
        System.out.println();
        System.in.read();
    }
}
