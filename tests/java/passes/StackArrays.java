package passes;

import static support.Check.*;

import java.util.Arrays;

/** Which arrays live in the frame, and that deoptimization and the collector find their contents. */
public class StackArrays {
    static final class Holder {
        long[] values;
    }

    static Object escaped;

    // IR stack: new_array before 1, after 0
    static int clearedOnEachTrip(int count) {
        int sum = 0;
        for (int trip = 0; trip < count; trip++) {
            int[] counts = new int[21];
            sum += ++counts[trip % 21] + counts[(trip + count - 1) % 21];
        }
        return sum;
    }

    // IR stack: new_array before 4, after 0
    static String rebuilt(int index) {
        byte[] bytes = {1, 2, 3};
        char[] chars = {'a', 'b', 'c'};
        float[] floats = {1, 2, 3, 4}, alias = floats;
        Holder holder = new Holder();
        holder.values = new long[] {-1, -2, -3};
        bytes[index] = -9;
        chars[index] = 'z';
        floats[index] = 0.5f;
        holder.values[index] = 1L << 40;
        if (index < 2) return bytes[0] + chars[0] + floats[0] + holder.values[0] > 100 ? "large" : "small";
        alias[0] = 7;
        return Arrays.deepToString(new Object[] {bytes, chars, floats, holder.values});
    }

    // IR stack: stack_array before 0, after 1
    static int references(int count, boolean collects) {
        int[][] rows = new int[5][];
        for (int index = 0; index < count; index++) {
            rows[index % 5] = new int[count];
            rows[index % 5][0] = index;
        }
        if (collects) System.gc();
        int sum = 0;
        for (int index = 0; index < count; index++) sum += rows[index % 5][0];
        return sum;
    }

    // IR stack: new_array before 2, after 0
    static int cloned(int index) {
        short[] original = new short[20];
        original[index] = 3;
        short[] copy = original.clone();
        copy[index]++;
        return 10 * original[index] + copy[index];
    }

    // IR stack: new_array before 1, after 0
    static int filledAndCopied(int[] source, int count) {
        int[] buffer = new int[24];
        Arrays.fill(buffer, 7);
        try {
            System.arraycopy(source, 0, buffer, 1, count);
        } catch (IndexOutOfBoundsException e) {
            return -buffer[count];
        }
        return buffer[count] + buffer[count + 1];
    }

    // IR stack: new_array before 1, after 1
    static int published(int index) {
        int[] array = new int[20];
        array[index] = 1;
        escaped = array;
        return array[0];
    }

    // IR stack: stack_array before 0, after 0
    static int keptFromTheLastTrip(int count) {
        int[] last = null;
        for (int trip = 0; trip < count; trip++) {
            int[] next = new int[20];
            next[trip % 20] = last == null ? 1 : last[(trip - 1) % 20] + 1;
            last = next;
        }
        return last[(count - 1) % 20];
    }

    // IR stack: new_array before 1, after 1
    static int locked(int index) {
        int[] array = new int[20];
        synchronized (array) { return ++array[index]; }
    }

    // IR stack: new_array before 1, after 1
    static long tooLarge(int index) { return ++(new long[65])[index]; }

    public static void main(String[] arguments) throws Throwable {
        int[] source = {1, 2, 3};
        hot(() -> {
            for (int index = 0; index < 2; index++) {
                equal(3 + index, clearedOnEachTrip(3 + index));
                equal(index == 0 ? "large" : "small", rebuilt(index));
                equal(index == 0 ? 20 : 31, references(6 + index, false));
                equal(34, cloned(index));
                equal(8 + index, filledAndCopied(source, 1 + index));
                equal(1 - index, published(index));
                equal(3 + index, keptFromTheLastTrip(3 + index));
                equal(2, locked(index) + tooLarge(index));
            }
        });
        equal("[[1, 2, -9], [a, b, z], [7.0, 2.0, 0.5, 4.0], [-1, -2, 1099511627776]]", rebuilt(2));
        equal(20, references(6, true));
        equal(-7, filledAndCopied(source, 4));
        thrown(ArrayIndexOutOfBoundsException.class, () -> cloned(20));
    }
}
