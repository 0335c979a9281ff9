package intrinsics;

import static support.Check.*;

import java.util.Arrays;
import java.util.Random;

/** Sorting arrays of numbers, against sorting their boxes. */
// flags: -Xbatch
// flags in gc-stress: -XX:CollectEvery=49999
public class Sorting {
    static final Random random = new Random(1);
    static final double[] SPECIAL = {0.0, -0.0, Double.NaN, Double.MIN_VALUE, 1 / 0.0, -1 / 0.0};

    static long key(int shape, int index) {
        return switch (shape) {
            case 0 -> random.nextLong();
            case 1 -> random.nextInt(5) - 2;
            case 2 -> random.nextBoolean() ? Long.MIN_VALUE | Integer.MIN_VALUE & 0xffffffffL : -1L >>> 1 ^ 1L << 31;
            case 3 -> index < 40 ? index : random.nextInt(1000);
            default -> index % 7 == 0 ? -index : index;
        };
    }

    // The first and last elements are left out, and must stay.
    static void sort(int length, int shape) {
        int[] ints = new int[length + 2];
        long[] longs = new long[length + 2];
        float[] floats = new float[length + 2];
        double[] doubles = new double[length + 2];
        Comparable<?>[][] boxes = new Comparable<?>[4][length + 2];
        for (int index = 0; index < length + 2; index++) {
            boxes[0][index] = longs[index] = key(shape, index);
            boxes[1][index] = ints[index] = (int) longs[index];
            boxes[2][index] = doubles[index] = index % 11 == 5 ? SPECIAL[random.nextInt(6)] : longs[index];
            boxes[3][index] = floats[index] = (float) doubles[index];
        }
        Arrays.sort(longs, 1, length + 1);
        Arrays.sort(ints, 1, length + 1);
        Arrays.sort(doubles, 1, length + 1);
        Arrays.sort(floats, 1, length + 1);
        for (Object[] each : boxes) Arrays.sort(each, 1, length + 1);
        for (int index = 0; index < length + 2; index++) {
            that(boxes[0][index].equals(longs[index]) && boxes[1][index].equals(ints[index]));
            that(boxes[2][index].equals(doubles[index]) && boxes[3][index].equals(floats[index]));
        }
    }

    public static void main(String[] arguments) {
        for (int step = 0; step < 300; step++) sort(step % 3, 0);
        for (int length = 0; length < 180; length++) sort(length, length % 2 == 0 ? 0 : length / 2 % 5);
        for (int shape = 0; shape < 5; shape++) sort(1500 + shape, shape);
    }
}
