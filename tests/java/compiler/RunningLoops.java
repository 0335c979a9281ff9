package compiler;

import static support.Check.*;

/** Each method is called once, so it can become compiled only by entering a loop that is running. */
public class RunningLoops {
    static final int LONG = 300_000;

    static double everyKindOfLocal(int step, String text) {
        long wide = 1L << 40;
        float single = 0;
        double twice = 0.5;
        int[] cell = {0};
        for (int index = 0; index < LONG; index++) {
            wide += step;
            single = index & 7;
            twice += 0.25;
            cell = new int[] {cell[0] + text.length()};
        }
        return wide - (1L << 40) + single + twice + cell[0];
    }

    static long nested() {
        long sum = 0;
        for (int outer = 0; outer < 4; outer++) {
            for (int middle = 0; middle < 3; middle++)
                for (int inner = 0; inner < LONG / 10; inner++) sum += outer + middle;
            sum++;
        }
        return sum;
    }

    static synchronized int underLocks(Object lock) {
        int count = 0;
        synchronized (lock) {
            while (count < LONG) count++;
            that(Thread.holdsLock(lock) && Thread.holdsLock(RunningLoops.class));
        }
        that(!Thread.holdsLock(lock));
        return count;
    }

    static int leftByException(int[] array) {
        int index = 0;
        try {
            for (;; index++) array[index] = index;
        } catch (ArrayIndexOutOfBoundsException exception) {
            return index + array[index - 1];
        }
    }

    // The switch expression runs its loop while `base` waits on the operand stack.
    static long withOperands(long base) {
        return base + switch ((int) base) {
            default -> {
                int count = 0;
                while (count < LONG) count++;
                yield count;
            }
        };
    }

    static long withStackArguments(long a, long b, long c, long d, long e, long f, long g, long h) {
        for (int index = 0; index < LONG; index++) h += g - a;
        return h + b + c + d + e + f;
    }

    public static void main(String[] arguments) {
        equal(3.0 * LONG + 7 + 0.5 + LONG / 4 + 2 * LONG, everyKindOfLocal(3, "ab"));
        equal(3L * LONG + 4, nested());
        equal(LONG, underLocks(new Object()));
        that(!Thread.holdsLock(RunningLoops.class));
        equal(2 * LONG - 1, leftByException(new int[LONG]));
        equal(LONG + 5, withOperands(5));
        equal(6L * LONG + 28, withStackArguments(1, 2, 3, 4, 5, 6, 7, 8));
    }
}
