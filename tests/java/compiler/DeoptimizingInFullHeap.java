package compiler;

import static support.Check.*;

// flags: -Xmx16m -Xbatch
// skip in gc-stress: filling the heap would take thousands of collections
/** When there is no room to rebuild an object that the compiler removed, no handler sees null in its place. */
public class DeoptimizingInFullHeap {
    static final class Pair {
        int first, second;
    }

    static Object[] ballast;
    static volatile int rare;

    static int work(int value) {
        Pair pair = new Pair();
        pair.first = value;
        try {
            if (rare != 0) pair.second = rare;
            return pair.first + pair.second;
        } catch (OutOfMemoryError error) {
            return pair.first;
        }
    }

    static void fillHeap() {
        for (int length = 1 << 16; length > 0; length /= 4) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError error) {
                // Smaller arrays take what is left.
            }
        }
    }

    static String outcomeInFullHeap() {
        String[] outcomes = {"right", "wrong", "out of memory"};
        fillHeap();
        rare = 1;
        try {
            return outcomes[work(5) == 6 ? 0 : 1];
        } catch (OutOfMemoryError error) {
            return outcomes[2];
        } finally {
            ballast = null;
        }
    }

    public static void main(String[] arguments) throws Throwable {
        hot(() -> equal(5, work(5)));
        that(!outcomeInFullHeap().equals("wrong"));
    }
}
