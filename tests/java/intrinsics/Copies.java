package intrinsics;

import static support.Check.*;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Copies of each size, direction and width, against plain loops; and what must survive them. */
// flags: -Xbatch
// flags in gc-stress: -XX:CollectEvery=4999
public class Copies {
    static class Plain implements Cloneable {
        long number = 5;
        Object link = new Object();

        Plain copy() throws CloneNotSupportedException { return (Plain) clone(); }
    }

    static class Larger extends Plain {
        long first = 1, second = 2, third = 3, fourth = 4, fifth = 5, sixth = 6, seventh = 7;
        volatile int last = 8;
    }

    static class Uncloneable {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static final int LENGTH = 150;

    static int moved(int index, int from, int to, int count) {
        return 1 + (index >= to && index < to + count ? index - to + from : index);
    }

    // The numbers are in registers across the copies.
    static void overlapping(int from, int to, int count, double real, long whole) {
        byte[] bytes = new byte[LENGTH];
        char[] chars = new char[LENGTH];
        int[] ints = new int[LENGTH];
        double[] doubles = new double[LENGTH];
        Object[] objects = new Integer[LENGTH];
        for (int index = 0; index < LENGTH; index++) {
            doubles[index] = ints[index] = chars[index] = (char) (1 + index);
            bytes[index] = (byte) (1 + index);
            objects[index] = index % 100;
        }
        double half = real / 2;
        long a = whole + 1, b = whole * 3, c = whole ^ 5, d = whole - 7;
        System.arraycopy(bytes, from, bytes, to, count);
        System.arraycopy(chars, from, chars, to, count);
        System.arraycopy(ints, from, ints, to, count);
        System.arraycopy(doubles, from, doubles, to, count);
        that(half + half == real && a - 1 == b / 3 && (c ^ 5) == d + 7);
        System.arraycopy(objects, from, objects, to, count);
        for (int index = 0; index < LENGTH; index++) {
            int expected = moved(index, from, to, count);
            that(bytes[index] == (byte) expected && chars[index] == expected && ints[index] == expected);
            that(doubles[index] == expected && (int) objects[index] == (expected - 1) % 100);
        }
    }

    static void constantSizes(byte[] bytes, long[] longs, int start) {
        for (int index = 0; index < bytes.length; index++) longs[index] = bytes[index] = (byte) (1 + index);
        byte before = bytes[start + 9];
        System.arraycopy(bytes, start, bytes, 2, 11);
        System.arraycopy(bytes, start + 14, bytes, 16, 23);
        System.arraycopy(longs, start, longs, 2, 11);
        equal(before, bytes[11]);
        for (int index = 0; index < 14; index++) equal(moved(index, start, 2, 11), longs[index]);
        for (int index = 0; index < 14; index++) equal(longs[index], bytes[index]);
        for (int index = 14; index < bytes.length; index++) equal(moved(index, start + 14, 16, 23), bytes[index]);
    }

    static void toNewArrays(int length, int start, int end) {
        byte[] bytes = new byte[length];
        long[] longs = new long[length];
        boolean[] truths = new boolean[length];
        String[] texts = new String[length];
        for (int index = 0; index < length; index++) {
            longs[index] = bytes[index] = (byte) (-1 - index);
            truths[index] = true;
            texts[index] = "text";
        }
        byte[] range = Arrays.copyOfRange(bytes, start, end), marked = new byte[length + 1];
        long[] prefix = Arrays.copyOf(longs, end);
        boolean[] someTruths = Arrays.copyOfRange(truths, start, end);
        Object[] wider = new Object[length + 1];
        System.arraycopy(texts, 0, wider, 1, length);
        marked[length] = 7;
        System.arraycopy(bytes, 0, marked, 0, length);
        that(range.length == end - start && prefix.length == end && marked[length] == 7 && wider[0] == null);
        for (int index = start; index < end; index++) {
            boolean isInside = index < length;
            that(range[index - start] == (isInside ? -1 - index : 0) && prefix[index] == range[index - start]);
            that(someTruths[index - start] == isInside && (!isInside || wider[index + 1] == "text"));
        }
    }

    static void toBytes(Object source, int start, byte[] bytes, int count) {
        System.arraycopy(source, start, bytes, 1, count);
    }

    static void mismatch(ByteBuffer left, ByteBuffer right, int length, int place) {
        left.clear().put(place, (byte) 1).limit(length);
        right.clear().position(3).limit(3 + length);
        equal(place < length ? place : -1, left.mismatch(right));
        if (left.hasArray())
            that(Arrays.equals(Arrays.copyOf(left.array(), length), new byte[length]) == place >= length);
        left.clear().put(place, (byte) 0);
    }

    public static void main(String[] arguments) throws Throwable {
        for (int count = 0; count < LENGTH - 9; count++)
            for (int distance : new int[] {-4, -1, 0, 1, 5}) overlapping(4, 4 + distance, count, count + 0.5, count);
        byte[] bytes = new byte[44];
        long[] longs = new long[44];
        Plain[] plains = {new Plain(), new Larger()};
        for (int step = 0; step < HOT; step++) {
            constantSizes(bytes, longs, step % 5);
            toNewArrays(3 + step % 37, step % 4, step % 4 + step % 41);
            toBytes(bytes, 0, bytes, step % 20);
            Plain original = plains[step % 2], clone = original.copy();
            that(clone != original && clone.getClass() == original.getClass() && clone.link == original.link);
            that(clone.number == 5 && (!(clone instanceof Larger larger) || larger.seventh + larger.last == 15));
            if (step % 8 == 0) thrown(CloneNotSupportedException.class, new Uncloneable()::copy);
        }
        for (ByteBuffer left : new ByteBuffer[] {ByteBuffer.allocate(600), ByteBuffer.allocateDirect(600)}) {
            ByteBuffer right = ByteBuffer.allocate(603);
            for (int length = 0; length < 590; length++)
                for (int place : new int[] {0, length / 2, Math.max(length - 1, 0), length})
                    mismatch(left, right, length, place);
        }

        thrown(ArrayStoreException.class, () -> toBytes(new boolean[4], 0, bytes, 1));
        thrown(NullPointerException.class, () -> toBytes(null, 0, bytes, 0));
        for (int[] wrong : new int[][] {{-1, 1}, {45, 0}, {0, 44}, {1, -1}, {2, Integer.MAX_VALUE}})
            thrown(ArrayIndexOutOfBoundsException.class, () -> toBytes(bytes, wrong[0], bytes, wrong[1]));
        thrown(ArrayIndexOutOfBoundsException.class, () -> toNewArrays(3, 4, 5));
        thrown(IllegalArgumentException.class, () -> toNewArrays(3, 2, 1));
        thrown(NegativeArraySizeException.class, () -> Arrays.copyOf(bytes, -1));
    }
}
