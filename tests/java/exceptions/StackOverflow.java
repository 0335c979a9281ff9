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

        int[] result = new int[1];
        Thread large = new Thread(null, () -> result[0] = sum(200_000), "large", 64 << 20);
        large.start();
        large.join();
        equal(200_000, result[0]);
    }
}
