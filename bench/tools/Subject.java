import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** What the tools look at: 1 GB of small objects, or 2,000 threads 20 calls deep. It ends with its input. */
public class Subject {
    record Order(long number, String customer, int[] lines) {}

    static final Map<Long, Order> ORDERS = new HashMap<>();

    static void parkAtDepth(int depth) {
        if (depth > 0) parkAtDepth(depth - 1);
        while (true) LockSupport.park();
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("heap")) {
            for (long number = 0; number < 6_000_000; number++)
                ORDERS.put(number, new Order(number, "customer " + number, new int[8]));
        } else {
            for (int count = 0; count < 2000; count++) {
                Thread thread = new Thread(() -> parkAtDepth(20));
                thread.setDaemon(true);
                thread.start();
            }
        }
        System.out.println("ready");
        System.in.read();
    }
}
