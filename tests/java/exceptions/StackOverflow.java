package exceptions;

import static support.Check.*;

import java.lang.reflect.InvocationTargetException;

// flags: -Xss512k
public class StackOverflow {
    static int depth, unwound;

    static void plain() {
        depth++;
        plain();
    }

    static synchronized void locked(Object lock) {
        depth++;
        try {
            synchronized (lock) {
                locked(lock);
            }
        } finally {
            unwound++;
        }
    }

    // Each level passes through the VM's own code, and so uses the native stack as well.
    public static void reflective() throws Throwable {
        try {
            StackOverflow.class.getMethod("reflective").invoke(null);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    static int sum(int count) { return count == 0 ? 0 : 1 + sum(count - 1); }

    /** Returns -1 if the stack overflows. */
    static int sumOnStack(int stackSize, int count) throws InterruptedException {
        int[] result = {0};
        Thread thread = new Thread(null, () -> result[0] = sum(count), "sized", stackSize);
        thread.setUncaughtExceptionHandler((self, thrown) -> result[0] = thrown instanceof StackOverflowError ? -1 : 0);
        thread.start();
        thread.join();
        return result[0];
    }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < 20; round++) {
            depth = 0;
            StackOverflowError error = thrown(StackOverflowError.class, StackOverflow::plain);
            that(depth > 2000);
            equal("plain", error.getStackTrace()[10].getMethodName());

            Object lock = new Object();
            depth = unwound = 0;
            thrown(StackOverflowError.class, () -> locked(lock));
            equal(depth, unwound);
            that(!Thread.holdsLock(lock) && !Thread.holdsLock(StackOverflow.class));
        }
        thrown(StackOverflowError.class, StackOverflow::reflective);
        inParallel(3, () -> thrown(StackOverflowError.class, () -> sum(Integer.MAX_VALUE)));

        equal(200_000, sumOnStack(64 << 20, 200_000));
        // The stack of a thread that has ended goes only to one that asks for its size.
        for (int round = 0; round < 6; round++) {
            equal(40_000, sumOnStack(8 << 20, 40_000));
            equal(-1, sumOnStack(256 << 10, 100_000));
        }
    }
}
