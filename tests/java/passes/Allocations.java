package passes;

import static support.Check.*;

/** Partial escape analysis. */
public class Allocations {
    static final class Pair {
        int left, right;
        Pair link;

        Pair(int left, int right) {
            this.left = left;
            this.right = right;
        }
    }

    static Object escaped;
    static volatile int signal;

    // IR escapes: new_instance before 2, after 0
    static int nested(int value) {
        Pair outer = new Pair(value, 1);
        outer.link = new Pair(2, value);
        signal = value;
        return outer.left + outer.link.right;
    }

    // IR escapes: new_instance before 1, after 1
    static int published(int value) {
        Pair pair = new Pair(value, 1);
        escaped = pair;
        return pair.left;
    }

    // IR escapes: new_instance in loops before 1, after 0
    // IR escapes: new_instance before 1, after 1
    static int escapesOnTheWayOut(int limit) {
        for (int index = 0;; index++) {
            Pair pair = new Pair(index, limit);
            if (pair.left == pair.right) {
                escaped = pair;
                return index;
            }
        }
    }

    // IR escapes: new_instance before 2, after 0
    static int merged(int value) {
        Pair pair = (value & 1) == 0 ? new Pair(value, 1) : new Pair(2, value);
        return pair.left + pair.right;
    }

    // IR escapes: new_instance before 2, after 2
    static int mergedWithAlias(int value) {
        Pair first = new Pair(1, 1), chosen = (value & 1) == 0 ? first : new Pair(2, 2);
        chosen.left = 7;
        return first.left;
    }

    // IR escapes: new_instance before 2, after 0
    static int fibonacci(int count) {
        Pair pair = new Pair(0, 1);
        for (int index = 0; index < count; index++) pair = new Pair(pair.right, pair.left + pair.right);
        return pair.left;
    }

    // IR peel: new_instance before 1, after 2
    // IR escapes: new_instance in loops before 1, after 0
    static Pair advanced(Pair pair, int count) {
        for (int index = 0; index < count; index++) pair = new Pair(pair.left + 1, index);
        return pair;
    }

    // IR peel: new_instance before 2, after 2
    // IR escapes: new_instance in loops before 1, after 1
    static int chained(int count) {
        Pair head = new Pair(0, 0);
        for (int index = 0; index < count; index++) {
            Pair next = new Pair(index, 0);
            next.link = head;
            head = next;
        }
        return head.link.left;
    }

    // IR escapes: monitor_enter before 1, after 0
    static int locked(int value) {
        Pair pair = new Pair(value, 1);
        synchronized (pair) {
            if (value < 0) that(Thread.holdsLock(pair));
            return pair.left;
        }
    }

    // IR escapes: monitor_enter before 1, after 1
    static int escapesWhileLocked(int value) {
        Pair pair = new Pair(value, 1);
        synchronized (pair) {
            if ((value & 1) == 0) that(Thread.holdsLock(pair));
            return pair.left;
        }
    }

    // IR escapes: new_array before 1, after 0
    static int summed(int value) {
        int sum = 0;
        for (int element : new int[] {value, 2, 3}) sum += element;
        return sum;
    }

    // IR escapes: new_array before 1, after 1
    static int indexed(int value) { return new int[] {value, 2}[value & 1]; }

    // IR escapes: box before 2, after 0
    static long boxedSum(int count) {
        Long sum = 0L;
        for (int index = 0; index < count; index++) sum += index;
        if (count == 1) same(Long.valueOf(0), sum);
        return sum;
    }

    // IR escapes: box before 1, after 1
    // IR boxes: box before 1, after 0
    static boolean isCached(int value, Integer other) { return Integer.valueOf(value) == other; }

    public static void main(String[] arguments) throws Throwable {
        hot(() -> {
            for (int value = 4; value <= 5; value++) {
                equal(2 * value, nested(value));
                equal(value, published(value));
                equal(10 * value, escapesOnTheWayOut(10 * value));
                equal(10 * value, ((Pair) escaped).left);
                equal(value == 4 ? 5 : 7, merged(value));
                equal(value == 4 ? 7 : 1, mergedWithAlias(value));
                equal(value == 4 ? 3 : 5, fibonacci(value));
                equal(value + 10, advanced(new Pair(value, 0), 10).left);
                equal(value - 2, chained(value));
                equal(2 * value, locked(value) + escapesWhileLocked(value));
                equal(value + 5, summed(value));
                equal(value == 4 ? 4 : 2, indexed(value));
                equal(value == 4 ? 6 : 10, boxedSum(value));
                that(isCached(value, value));
            }
        });
        same(escaped, advanced((Pair) escaped, 0));
        equal(-1, locked(-1));
        equal(0, boxedSum(1));
    }
}
