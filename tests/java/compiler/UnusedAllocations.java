package compiler;

import static support.Check.*;

import java.lang.ref.WeakReference;

/** Programs allocate what they never use in order to provoke a collection, or to learn what fits. */
// flags: -Xmx64m
public class UnusedAllocations {
    static boolean fits(int length) {
        try {
            long[] unused = new long[length];
            return true;
        } catch (OutOfMemoryError expected) {
            return false;
        }
    }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < 3; round++) {
            WeakReference<Object> weak = new WeakReference<>(new Object());
            for (int count = 0; weak.get() != null; count++) {
                byte[] garbage = new byte[4096];
                that(count < 1_000_000);
            }
        }
        hot(() -> that(!fits(Integer.MAX_VALUE)));
    }
}
