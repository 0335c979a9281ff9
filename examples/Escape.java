/*
 * An object that does not escape its compiled method is never allocated: it becomes its fields, and is not locked. A
 * small array that is indexed by a variable lives in the frame.
 *
 * $ java -Xbatch Escape.java
 *   A point: 0 bytes
 *   A locked point: 0 bytes
 *   A small array: 0 bytes
 * $ java -Xbatch -XX:-DoEscapeAnalysis Escape.java
 *   A point: 16 bytes
 * $ java -Xbatch -XX:-EliminateLocks -XX:+PrintEscapeAnalysis Escape.java
 *   A locked point: 16 bytes
 */
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.IntUnaryOperator;

public class Escape {
    static final int ROUNDS = 1_000_000;
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static int sum;

    static class Point {
        int x, y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }
    }

    static void measure(String name, IntUnaryOperator work) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        for (int round = 0; round < ROUNDS; round++) sum += work.applyAsInt(round);
        double each = (THREADS.getCurrentThreadAllocatedBytes() - before) / (double) ROUNDS;
        System.out.printf("%s: %.0f bytes each time%n", name, each);
    }

    public static void main(String[] arguments) {
        measure("A point", round -> new Point(round, 1).x);
        measure("A locked point", round -> {
            Point point = new Point(round, 1);
            synchronized (point) {
                return point.x + point.y;
            }
        });
        measure("A small array", round -> new int[] {round, 1, 2, 3}[round & 3]);
    }
}
