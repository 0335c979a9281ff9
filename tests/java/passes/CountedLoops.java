package passes;

import static support.Check.*;

/** Hoisting, predication and unrolling, and what happens when their bets are lost. */
public class CountedLoops {
    int[] data = new int[100];
    int factor = 3, cursor;

    // IR hoist: load in loops before 4, after 1
    // IR hoist: guard in loops before 2, after 1
    int scaled(int count) {
        int sum = 0;
        for (int index = 0; index < count; index++) sum += data[index] * factor;
        return sum;
    }

    // IR hoist: load in loops before 1, after 0
    // IR dead-stores: store in loops before 9, after 2
    int advanced(int limit) {
        for (cursor = 0; cursor < limit; ) cursor++;
        return cursor;
    }

    // IR hoist: load in loops before 1, after 1
    int changing(CountedLoops alias, int count) {
        int sum = 0;
        for (int index = 0; index < count; index++) alias.factor = sum += factor & 1;
        return sum;
    }

    // IR hoist: load in loops before 1, after 1
    // IR unswitch: load in loops before 1, after 0
    static int maybeNull(CountedLoops loops, int count) {
        int sum = 0;
        for (int index = 0; index < count; index++) sum += loops != null ? loops.factor : index;
        return sum;
    }

    // IR hoist: load in loops before 2, after 1
    static int typedByItsArray(Object[] array, int count) {
        int sum = array[0] == null ? 1 : 0;
        for (int index = 0; index < count; index++)
            if (array instanceof CountedLoops[] loops) sum += loops[0].factor;
        return sum;
    }

    static final Object TEXT = "";

    static Object pick(int index, Object usual, Object other) { return index < 0 ? other : usual; }

    static int factorOf(Object object) { return object instanceof CountedLoops loops ? loops.factor : 0; }

    // The object turns out to be a constant only after its test has been numbered. Only its class may be read early.
    // IR hoist: load in loops before 2, after 1
    static int typedTooLate(Object other, int count) {
        Object object = TEXT;
        int sum = 0;
        for (int index = 0; index < count; index++) {
            sum += factorOf(object);
            object = pick(index, object, other);
        }
        return sum;
    }

    // IR values: guard before 2, after 1
    // IR unroll: load in loops before 1, after 9
    // IR unroll: poll before 1, after 1
    // IR prepare: add in loops before 18, after 11
    static int whole(int[] array) {
        int sum = 0;
        for (int element : array) sum = (sum & 1023) + element;
        return sum;
    }

    // IR predicates: guard in loops before 2, after 0
    static void shift(int[] array, int from, int to) {
        for (int index = to; index > from; index -= 2) array[index] = array[index - 1];
    }

    // IR predicates: guard in loops before 2, after 1
    static int indirect(int[] array, int count) {
        int sum = 0;
        for (int index = 0; index < count; index++) sum += array[array[index]];
        return sum;
    }

    // IR predicates: guard in loops before 1, after 1
    // IR unswitch: poll before 1, after 1
    static int previous(int[] array, int count) {
        int sum = 0;
        for (int index = 0; index < count; index++)
            if (index > 0) sum += array[index - 1];
        return sum;
    }

    // IR unroll: load in loops before 1, after 9
    static int find(int[] array, int wanted) {
        for (int index = 0; index < array.length; index++)
            if (array[index] == wanted) return index;
        return -1;
    }

    // IR values: divide before 1, after 0
    static int halves(int count) {
        int sum = 0;
        for (int index = 0; index < count; index++) sum += index / 2;
        return sum;
    }

    // IR values: divide before 1, after 1
    static int halvesThatMayWrap(int count) {
        int sum = 0;
        for (int index = 0; index < count; index += 1 << 29) sum += index / 2;
        return sum;
    }

    static int trips(int from, int to) {
        int count = 0;
        for (int index = from; index < to; index += 3) count++;
        return count;
    }

    // IR flatten: poll before 1, after 0
    static int cube(int value) {
        int power = 1;
        for (int index = 0; index < 3; index++) power *= value;
        return power;
    }

    // IR flatten: poll before 1, after 1
    // IR unroll: multiply before 1, after 1
    static int power(int value, int exponent) {
        int power = 1;
        for (int index = 0; index < exponent; index++) power *= value;
        return power;
    }

    // IR loop-shapes: poll before 1, after 2
    static int sharedHeader(int rows) {
        int column = 0, sum = 0;
        while (rows > 0) {
            sum += rows;
            if (++column < 20) continue;
            column = 0;
            rows--;
        }
        return sum;
    }

    // IR reassociate: multiply before 9, after 9
    static int hashed(int[] values) {
        int hash = 1;
        for (int value : values) hash = hash * 31 + value;
        return hash;
    }

    // IR hoist: guard in loops before 2, after 0
    static int lookedUp(int[] table, int[] keys) {
        int sum = 0;
        for (int key : keys) sum += table[key & 63];
        return sum;
    }

    public static void main(String[] arguments) throws Throwable {
        CountedLoops loops = new CountedLoops(), other = new CountedLoops();
        int[] ones = loops.data, target = new int[100];
        java.util.Arrays.fill(ones, 1);
        hot(() -> {
            equal(300, loops.scaled(100));
            equal(100, loops.advanced(100));
            other.factor = 1;
            equal(2, other.changing(other, 9));
            equal(30 + 45, maybeNull(loops, 10) + maybeNull(null, 10));
            equal(100 + 100 + 99, whole(ones) + indirect(ones, 100) + previous(ones, 100));
            equal(30, typedByItsArray(new CountedLoops[] {loops}, 10) + typedByItsArray(new Object[] {""}, 10));
            shift(target, 0, 99);
            equal(-1, find(ones, 1) + find(ones, 2) + find(ones, 3) + 1);
            equal(100, trips(0, 300));
            equal(20 + (1 << 28), halves(10) + halvesThatMayWrap(1 << 30));
            equal(cube(5), power(5, 3));
            equal(60, sharedHeader(2));
            equal(java.util.Arrays.hashCode(ones), hashed(ones));
            equal(100, lookedUp(ones, ones));
        });
        hot(() -> {
            for (int round = 0; round < 3; round++) equal(3, factorOf(pick(-1, null, loops)));
            equal(0, typedTooLate(loops, 10));
        });
        for (int length = 0; length < 20; length++) equal(length, whole(java.util.Arrays.copyOf(ones, length)));
        for (int index = 0; index < 20; index++) equal(index, find(java.util.stream.IntStream.range(0, 20).toArray(), index));
        equal(700, lookedUp(new int[] {0, 7}, ones));
        equal(1, trips(Integer.MIN_VALUE, Integer.MIN_VALUE + 2));
        equal(10, trips(Integer.MAX_VALUE - 30, Integer.MAX_VALUE));

        // The trips before the one that fails must still have happened.
        target[0] = 9;
        thrown(ArrayIndexOutOfBoundsException.class, () -> shift(target, -2, 99));
        equal(9, target[1]);
        thrown(ArrayIndexOutOfBoundsException.class, () -> loops.scaled(101));
        loops.data = null;
        hot(() -> equal(0, loops.scaled(0)));
    }
}
