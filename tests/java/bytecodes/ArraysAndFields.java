package bytecodes;

import static support.Check.*;

/** Loads and stores of every type, and their checks. */
public class ArraysAndFields {
    static class Base {
        byte small;
        long large;
        Object reference;
    }

    // Fills the gaps that its superclass leaves.
    static class Derived extends Base {
        boolean flag;
        char letter;
        short half;
        volatile int whole;
        float single;
        volatile double twice;
        byte small;
    }

    static byte staticByte;
    static char staticChar;
    static volatile long staticLong;
    static Object staticReference;

    static void fields(int ones) {
        Derived object = new Derived();
        that(!object.flag && object.large == 0 && object.reference == null && object.twice == 0);
        ((Base) object).small = (byte) ones;
        object.large = ones;
        object.letter = (char) ones;
        object.half = (short) ones;
        object.whole = ones;
        object.single = ones;
        object.twice = ones;
        object.reference = staticReference = object;
        that(!object.flag && object.small == 0);
        equal(-6 + 65535.0,
            ((Base) object).small + object.large + object.letter + object.half + object.whole + object.single
                + object.twice);
        staticByte = (byte) ones;
        staticChar = (char) ones;
        staticLong = ones;
        equal(65533, staticByte + staticChar + staticLong);
        same(object, ((Base) staticReference).reference);
    }

    static void arrays(int ones, int index) {
        boolean[] booleans = new boolean[3];
        byte[] bytes = new byte[3];
        char[] chars = new char[3];
        short[] shorts = new short[3];
        int[] ints = new int[3];
        long[] longs = new long[3];
        float[] floats = new float[3];
        double[] doubles = new double[3];
        booleans[index] = true;
        doubles[index] = floats[index] = longs[index] = ints[index] = shorts[index] = bytes[index] = (byte) ones;
        chars[index] = (char) ones;
        for (int at = 0; at < 3; at++) {
            that(booleans[at] == (at == index));
            double sum = bytes[at] + chars[at] + shorts[at] + ints[at] + longs[at] + floats[at] + doubles[at];
            equal(at == index ? 65529.0 : 0.0, sum);
        }
    }

    static void dimensions(int two) {
        long[][][] full = new long[two][3][4];
        full[1][2][3] = 5;
        that(full[0][2][3] == 0 && full[1][2].length == 4 && full[0] != full[1]);
        String[][][] partial = new String[two][1][];
        that(partial[1][0] == null && partial[1].getClass() == String[][].class);
        equal(0, new int[two - 2][two].length);
    }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < HOT; round++) {
            fields(-1);
            arrays(-1, round % 3);
            dimensions(2);
        }
        int minusOne = arguments.length - 1;
        thrown(ArrayIndexOutOfBoundsException.class, "Index 3 out of bounds for length 3", () -> arrays(0, 3));
        thrown(ArrayIndexOutOfBoundsException.class, "Index -1 out of bounds for length 3", () -> arrays(0, -1));
        thrown(NegativeArraySizeException.class, "-1", () -> staticReference = new Object[minusOne]);
        thrown(NegativeArraySizeException.class, "-1", () -> staticReference = new int[0][minusOne]);

        Object[] strings = new String[1];
        strings[0] = null;
        thrown(ArrayStoreException.class, "java.lang.Integer", () -> strings[0] = 1);
        thrown(ArrayIndexOutOfBoundsException.class, () -> strings[1] = 1);

        int[] original = {1, 2, 3}, copy = original.clone();
        original[0] = 0;
        equal(new int[] {1, 2, 3}, copy);
    }
}
