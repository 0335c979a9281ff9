package compiler;

import static support.Check.*;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Small arrays that are indexed by variables take no heap, and keep their contents across collections. */
// flags: -Xbatch
// skip in interpreted: nothing is compiled
// skip in compiled: the code has no profile
public class ArraysInFrames {
    static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    static int evenDigits(int number) {
        int[] counts = new int[10];
        for (; number > 0; number /= 10) counts[number % 10]++;
        return counts[0] + counts[2] + counts[4] + counts[6] + counts[8];
    }

    static long bytesAllocated() {
        long before = THREAD.getCurrentThreadAllocatedBytes();
        int sum = 0;
        for (int number = 10_000; number < 20_000; number++) sum += evenDigits(number);
        long bytes = THREAD.getCurrentThreadAllocatedBytes() - before;
        equal(20_000, sum);
        return bytes;
    }

    // The frame holds the only references to the strings while they move.
    static void holdsRoots(int round) {
        String[] names = new String[3];
        names[round % 3] = Integer.toString(round);
        names[(round + 1) % 3] = Integer.toString(-round);
        if (round % 1000 == 0) System.gc();
        equal(round, Integer.parseInt(names[round % 3]));
        equal(-round, Integer.parseInt(names[(round + 1) % 3]));
        that(names[(round + 2) % 3] == null);
    }

    public static void main(String[] arguments) throws InterruptedException {
        eventually(() -> bytesAllocated() < 10_000);
        for (int round = 0; round < HOT; round++) holdsRoots(round);
    }
}
