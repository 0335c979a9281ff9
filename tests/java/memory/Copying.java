package memory;

import static support.Check.*;

import java.util.Arrays;

/** System.arraycopy and clone, which bypass the bytecodes' checks and barriers and need their own. */
// flags: -Xmn2m
public class Copying implements Cloneable {
    static Object sink;
    long number = 5;
    Object reference = new int[] {6};

    static void overlapping(int from, int to, int length) {
        byte[] bytes = new byte[80];
        long[] longs = new long[80];
        Integer[] boxes = new Integer[80];
        for (int index = 0; index < 80; index++) longs[index] = boxes[index] = (int) (bytes[index] = (byte) index);
        System.arraycopy(bytes, from, bytes, to, length);
        System.arraycopy(longs, from, longs, to, length);
        System.arraycopy(boxes, from, boxes, to, length);
        for (int index = 0; index < 80; index++) {
            int expected = index >= to && index < to + length ? index - to + from : index;
            that(bytes[index] == expected && longs[index] == expected && boxes[index] == expected);
        }
    }

    static void youngIntoOld() {
        Object[] old = new Object[5000], young = new Object[100];
        System.gc();
        for (int start = 0; start < old.length; start += young.length) {
            for (int index = 0; index < young.length; index++) young[index] = new int[] {start + index};
            System.arraycopy(young, 0, old, start, young.length);
            sink = new byte[200_000];
        }
        for (int index = 0; index < old.length; index++) equal(index, ((int[]) old[index])[0]);
    }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < HOT; round++) overlapping(round % 11, round % 13, round % 67);
        youngIntoOld();

        int[] ints = new int[4];
        thrown(ArrayIndexOutOfBoundsException.class, () -> overlapping(1, 0, 80));
        thrown(ArrayIndexOutOfBoundsException.class, () -> overlapping(1, 1, Integer.MAX_VALUE));
        thrown(ArrayIndexOutOfBoundsException.class, () -> overlapping(0, 0, -1));
        thrown(ArrayStoreException.class, () -> System.arraycopy(ints, 0, new float[4], 0, 0));
        thrown(ArrayStoreException.class, () -> System.arraycopy("", 0, ints, 0, 0));
        thrown(NullPointerException.class, () -> System.arraycopy(ints, 0, null, 0, 0));
        String[] strings = new String[3];
        thrown(ArrayStoreException.class, () -> System.arraycopy(new Object[] {"a", 1, "c"}, 0, strings, 0, 3));
        equal(new String[] {"a", null, null}, strings);
        same(String[].class, Arrays.copyOf(strings, 5).getClass());

        Copying original = new Copying();
        original.hashCode();
        hot(() -> {
            synchronized (original) {
                Copying copy = (Copying) original.clone();
                that(copy.number == 5 && copy.reference == original.reference && !Thread.holdsLock(copy));
            }
        });
        thrown(CloneNotSupportedException.class, () -> new Object() {
            Object copy() throws CloneNotSupportedException { return clone(); }
        }.copy());
    }
}
