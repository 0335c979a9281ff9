package compiler;

import static support.Check.*;

import java.util.Arrays;

/** What hoisting, unrolling and the removal of range checks must preserve. */
// flags: -Xbatch
public class Loops {
    int field;

    static void fill(int[] array, int from, int to, int offset) {
        for (int index = from; index < to; index++) array[index + offset] = 1;
    }

    static int sumDown(int[] array, int from) {
        int sum = 0;
        for (int index = from; index >= 0; index -= 2) sum += array[index];
        return sum;
    }

    static int steps(int from, int to) {
        int count = 0;
        for (int index = from; index <= to && count < 100; index += 3) count++;
        return count;
    }

    static int invariants(Loops object, int divisor, int count) {
        int sum = 0;
        for (int index = 0; index < count; index++) sum += object.field + 100 / divisor;
        return sum;
    }

    static int aliased(Loops reader, Loops writer) {
        int sum = 0;
        for (int index = 0; index < 10; index++) {
            writer.field = index;
            sum += reader.field;
        }
        return sum;
    }

    static void shift(byte[] from, byte[] to) {
        for (int index = 0; index < from.length - 1; index++) to[index + 1] = (byte) (from[index] + 1);
    }

    // The variables trade places, and there are more of them than registers.
    static long rotate(int count) {
        long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11, l = 12, m = 13, n = 14;
        long o = 15, p = 16;
        while (count-- > 0) {
            long first = a;
            a = b; b = c; c = d; d = e; e = f; f = g; g = h; h = i;
            i = j; j = k; k = l; l = m; m = n; n = o; o = p; p = first;
        }
        equal(136, a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p);
        return a * 100 + p;
    }

    public static void main(String[] arguments) throws Throwable {
        int[] array = new int[20];
        Loops one = new Loops(), another = new Loops();
        byte[] bytes = new byte[70];
        hot(() -> {
            fill(array, 2, 19, 1);
            equal(9, sumDown(array, 19));
            equal(4, steps(0, 10));
            equal(500, invariants(one, 1, 5));
            equal(0, aliased(one, another));
            shift(bytes, new byte[70]);
            equal(403, rotate(19));
        });

        Arrays.fill(array, 0);
        thrown(ArrayIndexOutOfBoundsException.class, () -> fill(array, 10, 30, 0));
        equal(10, Arrays.stream(array).sum());  // The stores before the fault have happened.
        thrown(ArrayIndexOutOfBoundsException.class, () -> fill(array, 0, 5, -1));
        thrown(ArrayIndexOutOfBoundsException.class, () -> fill(array, 1, 5, Integer.MAX_VALUE));
        thrown(ArrayIndexOutOfBoundsException.class, () -> sumDown(array, 20));
        fill(null, 5, 5, 0);
        equal(100, steps(Integer.MAX_VALUE - 4, Integer.MAX_VALUE));  // The index wraps around.
        equal(0, invariants(null, 0, 0));
        thrown(NullPointerException.class, () -> invariants(null, 0, 1));
        equal(45, aliased(one, one));
        shift(bytes, bytes);
        equal(69, bytes[69]);
    }
}
