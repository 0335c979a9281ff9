package reflection;

import static support.Check.*;

import java.lang.reflect.Array;
import java.util.List;

/** Every pair of primitive types, through Array, and the messages of its refusals. */
public class Conversions {
    static final List<Class<?>> TYPES =
            List.of(boolean.class, byte.class, short.class, char.class, int.class, long.class, float.class, double.class);
    static final List<Object> SAMPLES = List.of(true, (byte) -1, (short) -2, '\uffff', -3, (1L << 40) + 1, 0.1f, 0.1);
    static final List<String> STORED = List.of(
            "true - - - - - - -",
            "- -1 -1 - -1 -1 -1.0 -1.0",
            "- - -2 - -2 -2 -2.0 -2.0",
            "- - - \uffff 65535 65535 65535.0 65535.0",
            "- - - - -3 -3 -3.0 -3.0",
            "- - - - - 1099511627777 1.09951163E12 1.099511627777E12",
            "- - - - - - 0.1 0.10000000149011612",
            "- - - - - - - 0.1");

    public static void main(String[] arguments) {
        for (int from = 0; from < TYPES.size(); from++) {
            String[] expected = STORED.get(from).split(" ");
            Object sample = SAMPLES.get(from);
            for (int to = 0; to < TYPES.size(); to++) {
                Object array = Array.newInstance(TYPES.get(to), 2);
                if (expected[to].equals("-")) {
                    refused("argument type mismatch", () -> Array.set(array, 1, sample));
                } else {
                    Array.set(array, 1, sample);
                    equal(expected[to], Array.get(array, 1).toString());
                }
            }
        }

        equal(65535.0, Array.getFloat(new char[] {'\uffff'}, 0));
        long[] wide = new long[1];
        Array.setByte(wide, 0, (byte) -7);
        equal(-7, wide[0]);

        refused(null, () -> Array.set(wide, 0, null));
        refused("argument type mismatch", () -> Array.setFloat(wide, 0, 1));
        refused("array element type mismatch", () -> Array.set(new String[1], 0, 1));
        refused("Argument is not an array", () -> Array.getLength("text"));
        refused("Argument is not an array of primitive type", () -> Array.getInt(new Integer[] {1}, 0));
        refused(null, () -> Array.newInstance(int.class));
        refused(null, () -> Array.newInstance(int[].class, new int[255]));
        thrown(NegativeArraySizeException.class, "-2", () -> Array.newInstance(int.class, 0, -2));
        thrown(ArrayIndexOutOfBoundsException.class, () -> Array.get(wide, -1));
        thrown(NullPointerException.class, () -> Array.getLength(null));
    }

    static void refused(String message, Action action) { thrown(IllegalArgumentException.class, message, action); }
}
