package intrinsics;

import static support.Check.*;

import java.util.Arrays;
import java.util.Random;

/** Filling, copying, comparing and hashing arrays, against plain loops. */
// flags: -Xbatch
// flags in gc-stress: -XX:CollectEvery=4999
public class BulkArrays {
    static final Random random = new Random(1);

    static void fill(int length, int start, int end, long bits) {
        byte[] bytes = new byte[length];
        char[] chars = new char[length];
        int[] ints = new int[length];
        long[] longs = new long[length];
        float[] floats = new float[length];
        double[] doubles = new double[length];
        boolean[] booleans = new boolean[length];
        String[] strings = new String[length];
        String text = Long.toString(bits);
        Arrays.fill(bytes, start, end, (byte) bits);
        Arrays.fill(chars, start, end, (char) bits);
        Arrays.fill(ints, start, end, (int) bits);
        Arrays.fill(longs, start, end, bits);
        Arrays.fill(floats, -0f);
        Arrays.fill(doubles, start, end, bits);
        Arrays.fill(booleans, true);
        Arrays.fill(strings, text);
        Arrays.fill(strings, start, end, null);
        for (int index = 0; index < length; index++) {
            boolean isInside = index >= start && index < end;
            long expected = isInside ? bits : 0;
            that(bytes[index] == (byte) expected && chars[index] == (char) expected && ints[index] == (int) expected);
            that(longs[index] == expected && doubles[index] == (double) expected && booleans[index]);
            equal(-0.0, floats[index]);
            same(isInside ? null : text, strings[index]);
        }
    }

    static void hash(int length) {
        byte[] bytes = new byte[length];
        char[] chars = new char[length];
        int[] ints = new int[length];
        int ofBytes = 1, ofChars = 1, ofInts = 1;
        for (int index = 0; index < length; index++) {
            ofInts = 31 * ofInts + (ints[index] = random.nextInt());
            ofChars = 31 * ofChars + (chars[index] = (char) ints[index]);
            ofBytes = 31 * ofBytes + (bytes[index] = (byte) ints[index]);
        }
        equal(ofBytes, Arrays.hashCode(bytes));
        equal(ofChars, Arrays.hashCode(chars));
        equal(ofInts, Arrays.hashCode(ints));
        equal(0, Arrays.hashCode((int[]) null));
        byte[] other = bytes.clone();
        that(Arrays.equals(bytes, other) && !Arrays.equals(bytes, null));
        if (length > 0) other[random.nextInt(length)]++;
        that(Arrays.equals(bytes, other) == (length == 0));
    }

    static void copy(Object[] original, int start, int end, Class<? extends Object[]> type) {
        Object[] range = Arrays.copyOfRange(original, start, end, type), prefix = Arrays.copyOf(original, end);
        that(range.getClass() == type && range.length == end - start);
        that(prefix.getClass() == original.getClass() && prefix.length == end);
        for (int index = 0; index < end; index++) {
            same(index < original.length ? original[index] : null, prefix[index]);
            if (index >= start) same(prefix[index], range[index - start]);
        }
    }

    public static void main(String[] arguments) {
        for (int start = 0; start < 5; start++) {
            for (int count = 0; count < 280; count++) {
                fill(start + count + count % 2, start, start + count, count % 3 == 0 ? -1 : random.nextLong());
                hash(count);
                Object[] original = count % 2 == 0 ? new String[start + count % 9] : new Object[start + count % 9];
                Arrays.setAll(original, Integer::toString);
                copy(original, start, start + count % 13, count % 3 == 0 ? Object[].class : CharSequence[].class);
            }
        }
        Object[] strings = {"a", "b"};
        thrown(ArrayStoreException.class, () -> copy(strings, 0, 2, Integer[].class));
        thrown(ArrayIndexOutOfBoundsException.class, () -> copy(strings, 3, 4, Object[].class));
        thrown(ArrayIndexOutOfBoundsException.class, () -> copy(strings, -1, 1, Object[].class));
        thrown(IllegalArgumentException.class, () -> copy(strings, 2, 1, Object[].class));
        thrown(NullPointerException.class, () -> copy(null, 0, 0, Object[].class));
        thrown(ArrayIndexOutOfBoundsException.class, () -> fill(4, 2, 5, 0));
        thrown(IllegalArgumentException.class, () -> fill(4, 3, 2, 0));
        thrown(NullPointerException.class, () -> Arrays.fill((float[]) null, 0));
        thrown(ArrayStoreException.class, () -> Arrays.fill(new String[3], 1));
    }
}
