package bytecodes;

import static support.Check.*;

import java.math.BigInteger;

/** Every int and long operation on the values where they go wrong, against BigInteger. */
public class IntegerArithmetic {
    static final long[] VALUES = {0, 1, -1, 2, 7, -7, 31, 32, 33, 63, 64, 255, -128, 65536, Integer.MAX_VALUE,
        Integer.MIN_VALUE, 0xFFFFFFFFL, 1L << 32, 0x123456789ABCDEFL, Long.MAX_VALUE, Long.MIN_VALUE};
    static final int OPERATIONS = 15;

    static int onInts(int operation, int left, int right) {
        return switch (operation) {
            case 0 -> left + right;
            case 1 -> left - right;
            case 2 -> left * right;
            case 3 -> right == 0 ? 0 : left / right;
            case 4 -> right == 0 ? 0 : left % right;
            case 5 -> left & right;
            case 6 -> left | right;
            case 7 -> left ^ right;
            case 8 -> left << right;
            case 9 -> left >> right;
            case 10 -> left >>> right;
            case 11 -> -left;
            case 12 -> left < right ? -1 : left > right ? 1 : 0;
            case 13 -> (byte) left + (short) right;
            default -> (char) left;
        };
    }

    static long onLongs(int operation, long left, long right) {
        return switch (operation) {
            case 0 -> left + right;
            case 1 -> left - right;
            case 2 -> left * right;
            case 3 -> right == 0 ? 0 : left / right;
            case 4 -> right == 0 ? 0 : left % right;
            case 5 -> left & right;
            case 6 -> left | right;
            case 7 -> left ^ right;
            case 8 -> left << right;
            case 9 -> left >> right;
            case 10 -> left >>> right;
            case 11 -> -left;
            case 12 -> left <= right ? (left >= right ? 0 : -1) : 1;
            case 13 -> (byte) left + (short) right;
            default -> (char) left;
        };
    }

    static BigInteger unsigned(BigInteger value, int bits) { return value.mod(BigInteger.ONE.shiftLeft(bits)); }

    static BigInteger signed(BigInteger value, int bits) {
        BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
        return unsigned(value.add(half), bits).subtract(half);
    }

    static long reference(int operation, long leftValue, long rightValue, int bits) {
        BigInteger left = signed(BigInteger.valueOf(leftValue), bits);
        BigInteger right = signed(BigInteger.valueOf(rightValue), bits);
        int distance = right.mod(BigInteger.valueOf(bits)).intValue();
        BigInteger exact = switch (operation) {
            case 0 -> left.add(right);
            case 1 -> left.subtract(right);
            case 2 -> left.multiply(right);
            case 3 -> right.signum() == 0 ? right : left.divide(right);
            case 4 -> right.signum() == 0 ? right : left.remainder(right);
            case 5 -> left.and(right);
            case 6 -> left.or(right);
            case 7 -> left.xor(right);
            case 8 -> left.shiftLeft(distance);
            case 9 -> left.shiftRight(distance);
            case 10 -> unsigned(left, bits).shiftRight(distance);
            case 11 -> left.negate();
            case 12 -> BigInteger.valueOf(left.compareTo(right));
            case 13 -> signed(left, 8).add(signed(right, 16));
            default -> unsigned(left, 16);
        };
        return signed(exact, bits).longValue();
    }

    // Compilers replace division by a constant with multiplications and shifts; `one` keeps the other side a division.
    static void byConstants(long wide, int one) {
        int narrow = (int) wide;
        equal(narrow / (7 * one), narrow / 7);
        equal(narrow / (-3 * one), narrow / -3);
        equal(narrow / (8 * one), narrow / 8);
        equal(narrow / -one, narrow / -1);
        equal(narrow / (Integer.MIN_VALUE * one), narrow / Integer.MIN_VALUE);
        equal(narrow % (10 * one), narrow % 10);
        equal(narrow % (-16 * one), narrow % -16);
        equal(narrow * (9 * one), narrow * 9);
        equal(wide / (7 * one), wide / 7);
        equal(wide / (1_000_000_007L * one), wide / 1_000_000_007L);
        equal(wide / (-1024 * one), wide / -1024);
        equal(wide / (Long.MIN_VALUE * one), wide / Long.MIN_VALUE);
        equal(wide % (15 * one), wide % 15);
        equal(wide % ((1L << 32) * one), wide % (1L << 32));
        equal(wide % -one, wide % -1);
    }

    static int increments(int value) {
        value++;
        value -= 128;
        value += 32767;  // Needs the wide form.
        return value;
    }

    public static void main(String[] arguments) throws Throwable {
        for (int operation = 0; operation < OPERATIONS; operation++) {
            for (long left : VALUES) {
                for (long right : VALUES) {
                    long asInt = reference(operation, left, right, 32), asLong = reference(operation, left, right, 64);
                    for (int round = 0; round < 4; round++) {
                        equal(asInt, onInts(operation, (int) left, (int) right));
                        equal(asLong, onLongs(operation, left, right));
                    }
                }
            }
        }
        for (int round = 0; round < HOT; round++) {
            byConstants(VALUES[round % VALUES.length] - round / VALUES.length % 3, 1);
            equal(round + 32640, increments(round));
        }
        int zero = arguments.length;
        thrown(ArithmeticException.class, "/ by zero", () -> equal(0, 1 / zero));
        thrown(ArithmeticException.class, "/ by zero", () -> equal(0, 1 % zero));
        thrown(ArithmeticException.class, "/ by zero", () -> equal(0, 1L / zero));
        thrown(ArithmeticException.class, "/ by zero", () -> equal(0, 1L % zero));
    }
}
