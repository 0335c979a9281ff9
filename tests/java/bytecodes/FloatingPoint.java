package bytecodes;

import static java.lang.Double.NaN;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;
import static support.Check.*;

/** Where Java's floating point differs from C's or the processor's: NaN, signed zeros, saturation, remainders. */
public class FloatingPoint {
    static void converts(double value, int toInt, long toLong) {
        equal(toInt, (int) value);
        equal(toLong, (long) value);
        if ((float) value != value && value == value) return;
        equal(toInt, (int) (float) value);
        equal(toLong, (long) (float) value);
    }

    static void widens(long value, float toFloat, double toDouble) {
        equal(toFloat, (float) value);
        equal(toDouble, (double) value);
        if ((int) value == value) equal(toFloat, (float) (int) value);
    }

    static int relations(double left, double right) {
        return (left < right ? 1 : 0) | (left <= right ? 2 : 0) | (left == right ? 4 : 0) | (left != right ? 8 : 0)
            | (left >= right ? 16 : 0) | (left > right ? 32 : 0) | (!(left < right) ? 64 : 0);
    }

    static int relations(float left, float right) {
        return (left < right ? 1 : 0) | (left <= right ? 2 : 0) | (left == right ? 4 : 0) | (left != right ? 8 : 0)
            | (left >= right ? 16 : 0) | (left > right ? 32 : 0) | (!(left < right) ? 64 : 0);
    }

    static void compares(double left, double right, int expected) {
        equal(expected, relations(left, right));
        equal(expected, relations((float) left, (float) right));
    }

    static void remainder(double left, double right, double expected) {
        equal(expected, left % right);
        equal(expected, (float) left % (float) right);
    }

    // Each of these tempts a compiler with an identity that holds only for real numbers.
    static void identities(double negativeZero, double infinity, double tenth) {
        equal(0.0, negativeZero + 0.0);
        equal(0.0, -negativeZero);
        equal(0.0, 0.0 - (negativeZero + 0.0));
        equal(-0.0, negativeZero * 1.0);
        equal(NaN, infinity * 0.0);
        equal(NaN, infinity - infinity);
        equal(NEGATIVE_INFINITY, 1 / negativeZero);
        equal(0.6000000000000001, tenth + 0.2 + 0.3);
        equal(0.0, tenth * 10 - 1);  // Not so if fused.
        equal(0.1f, (float) tenth);
        equal(0.0, Double.MIN_VALUE * tenth);
    }

    public static void main(String[] arguments) throws Throwable {
        hot(() -> {
            converts(NaN, 0, 0);
            converts(POSITIVE_INFINITY, Integer.MAX_VALUE, Long.MAX_VALUE);
            converts(NEGATIVE_INFINITY, Integer.MIN_VALUE, Long.MIN_VALUE);
            converts(0x1p31, Integer.MAX_VALUE, 1L << 31);
            converts(-0x1p31, Integer.MIN_VALUE, -1L << 31);
            converts(0x1p63, Integer.MAX_VALUE, Long.MAX_VALUE);
            converts(-2.75, -2, -2);
            widens(16777217, 16777216f, 16777217.0);
            widens(Long.MIN_VALUE, -0x1p63f, -0x1p63);
            widens(0x20000020000001L, 0x1.000002p53f, 0x1.000001p53);  // Wrong if rounded twice.
            compares(1, 2, 1 | 2 | 8);
            compares(2, 1, 8 | 16 | 32 | 64);
            compares(0.0, -0.0, 2 | 4 | 16 | 64);
            compares(NaN, 1, 8 | 64);
            compares(NaN, NaN, 8 | 64);
            remainder(5.5, -2, 1.5);
            remainder(-4, 2, -0.0);
            remainder(1, 0, NaN);
            remainder(POSITIVE_INFINITY, 2, NaN);
            remainder(3, POSITIVE_INFINITY, 3);
            remainder(0x1p100, 3, 1);
            identities(-0.0, POSITIVE_INFINITY, 0.1);
        });
    }
}
