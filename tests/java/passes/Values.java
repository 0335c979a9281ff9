package passes;

import static support.Check.*;

/** Value numbering: what the builder cannot see, because it forgets memory at loops and matches only equal tests. */
public class Values {
    int count, other;
    volatile int signal;

    // IR values: load before 2, after 1
    int acrossLoop(int trips) {
        int sum = count;
        for (int trip = 0; trip < trips; trip++) other = trip;
        return sum + count;
    }

    // IR values: load before 2, after 2
    int acrossAliasingLoop(Values alias, int trips) {
        int sum = count;
        for (int trip = 0; trip < trips; trip++) alias.count = trip;
        return sum + count;
    }

    synchronized int next() {
        if (++other % 3 == 0) return -1;
        return signal;
    }

    // IR locks: monitor_enter before 2, after 1
    int nextTwo() { return next() * next(); }

    // IR selections: branch before 1, after 0
    int eitherField(int key) { return key < 0 ? count : other; }

    // IR selections: branch before 1, after 1
    static int fieldUnlessNull(Values values) { return values == null ? 0 : values.count; }

    // IR values: load before 2, after 1
    int acrossFill(int[] array, int length) {
        int first = count;
        java.util.Arrays.fill(array, 0, length - 1, 5);
        return first + count;
    }

    // IR values: load before 3, after 3
    static int elementAcrossCopy(int[] array, int length) {
        int first = array[0];
        System.arraycopy(array, 0, array, 0, length);
        return first + array[0];
    }

    // IR values: load before 3, after 3
    int acrossVolatileRead() { return count + signal + count; }

    // IR values: load before 1, after 0
    int acrossMerge(boolean which) {
        if (which) count = 3;
        else count = 4;
        return count;
    }

    // IR values: guard before 4, after 3
    static int checkedByHand(int[] array, int index) { return index >= 0 && index < array.length ? array[index] : -1; }

    // IR values: guard before 3, after 3
    static int halfChecked(int[] array, int index) { return index < array.length ? array[index] : -1; }

    // IR values: guard before 3, after 2
    static int masked(int[] table, int hash) { return table.length > 0 ? table[hash & (table.length - 1)] : -1; }

    // IR values: guard before 3, after 3
    static int maskedMaybeEmpty(int[] table, int hash) { return hash > 0 ? table[hash & (table.length - 1)] : -1; }

    // IR threading: branch before 2, after 1
    int testedTwice(boolean which) {
        if (which) count = 1;
        other = 2;
        return which ? other : count;
    }

    // IR threading: branch before 2, after 2
    int testedApart(boolean first, boolean second) {
        if (first) count = 1;
        other = 2;
        return second ? other : count;
    }

    synchronized void increment() { other++; }

    // IR locks: monitor_enter before 2, after 1
    void incrementTwice() {
        increment();
        increment();
    }

    // IR locks: monitor_enter before 2, after 2
    void incrementBoth(Values second) {
        increment();
        second.increment();
    }

    // IR dead-stores: store before 2, after 2
    int readBetween(Values alias) {
        other = 1;
        int seen = alias != null ? alias.other : 0;
        other = 2;
        return seen;
    }

    public static void main(String[] arguments) throws Throwable {
        Values values = new Values();
        int[] array = {5, 6, 7, 8};
        hot(() -> {
            equal(1, values.readBetween(values));
            values.incrementTwice();
            values.incrementBoth(values);
            equal(6, values.other);
            equal(3, values.testedTwice(true) + values.testedTwice(false));
            equal(3, values.testedApart(true, false) + values.testedApart(false, true));
            equal(3, values.acrossMerge(true));
            equal(4, values.acrossMerge(false));
            equal(8, values.acrossLoop(3));
            equal(18, values.acrossFill(array, 2) + elementAcrossCopy(array, 2));
            equal(4 + values.other, values.eitherField(-1) + values.eitherField(1));
            equal(4, fieldUnlessNull(values) + fieldUnlessNull(null));
            values.other = 1;
            equal(0, values.nextTwo() + values.nextTwo() + values.nextTwo());
            that(!Thread.holdsLock(values));
            values.other = 6;
            equal(8, values.acrossVolatileRead());
            equal(6, values.acrossAliasingLoop(values, 3));
            equal(24, checkedByHand(array, 1) + halfChecked(array, 1) + masked(array, 5) + maskedMaybeEmpty(array, 5));
        });
        equal(-1, checkedByHand(array, -1));
        thrown(ArrayIndexOutOfBoundsException.class, () -> halfChecked(array, -1));
        thrown(ArrayIndexOutOfBoundsException.class, () -> maskedMaybeEmpty(new int[0], 5));
    }
}
