package exceptions;

import static support.Check.*;

/** Which handler runs, what it sees, and what unwinding releases. */
public class Handlers {
    static final Object LOCK = new Object();
    static final RuntimeException[] EXCEPTIONS = {
        null, new NumberFormatException(), new IllegalArgumentException(), new IllegalStateException()};
    static int finallyCount;

    static void raise(int kind) {
        if (EXCEPTIONS[kind] != null) throw EXCEPTIONS[kind];
    }

    static int firstMatch(int kind) {
        try {
            try {
                raise(kind);
                return 0;
            } catch (NumberFormatException exception) {
                return 1;
            } catch (IllegalArgumentException exception) {
                return 2;
            } finally {
                finallyCount++;
            }
        } catch (RuntimeException exception) {
            same(EXCEPTIONS[3], exception);
            return 3;
        }
    }

    static long progress(int[] array, int divisor, Object text) {
        long step = 0;
        try {
            step = 1;
            int element = array[1];
            step = 2;
            element /= divisor;
            step = 3;
            element += ((String) text).length();
            return element + 10;
        } catch (NullPointerException | IndexOutOfBoundsException | ArithmeticException | ClassCastException e) {
            return step;
        }
    }

    static synchronized void throughLocks(int depth, int kind) {
        synchronized (LOCK) {
            if (depth == 0) raise(kind);
            else throughLocks(depth - 1, kind);
        }
    }

    @SuppressWarnings("finally")
    static int overridden() {
        try {
            throw EXCEPTIONS[1];
        } finally {
            return 7;
        }
    }

    public static void main(String[] arguments) throws Throwable {
        for (int kinds = 1; kinds <= EXCEPTIONS.length; kinds++)
            for (int round = 0; round < HOT; round++) equal(round % kinds, firstMatch(round % kinds));
        equal(EXCEPTIONS.length * HOT, finallyCount);

        int[] pair = {0, 0};
        hot(() -> equal(10, progress(pair, 1, "")));
        hot(() -> {
            equal(1, progress(null, 1, ""));
            equal(1, progress(new int[1], 1, ""));
            equal(2, progress(pair, 0, ""));
            equal(3, progress(pair, 1, pair));
        });

        hot(() -> throughLocks(3, 0));
        hot(() -> {
            thrown(IllegalStateException.class, () -> throughLocks(3, 3));
            that(!Thread.holdsLock(LOCK) && !Thread.holdsLock(Handlers.class));
            equal(7, overridden());
        });
        thrown(NullPointerException.class, () -> { throw EXCEPTIONS[0]; });
    }
}
