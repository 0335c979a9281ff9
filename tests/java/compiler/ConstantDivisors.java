package compiler;

import static support.Check.*;

import java.util.SplittableRandom;

// Division by a constant, which compiles to a multiplication, agrees with division by a variable.
public class ConstantDivisors {
    static volatile long divisor;

    static void agree(int dividend, int constant, int quotient, int remainder) {
        divisor = constant;
        equal(dividend / (int) divisor, quotient);
        equal(dividend % (int) divisor, remainder);
    }

    static void agree(long dividend, long constant, long quotient, long remainder) {
        divisor = constant;
        equal(dividend / divisor, quotient);
        equal(dividend % divisor, remainder);
    }

    static void divide(int x) {
        agree(x, 2, x / 2, x % 2);
        agree(x, 3, x / 3, x % 3);
        agree(x, 5, x / 5, x % 5);
        agree(x, 7, x / 7, x % 7);
        agree(x, 10, x / 10, x % 10);
        agree(x, 16, x / 16, x % 16);
        agree(x, 641, x / 641, x % 641);
        agree(x, 1000000007, x / 1000000007, x % 1000000007);
        agree(x, -2, x / -2, x % -2);
        agree(x, -3, x / -3, x % -3);
        agree(x, -7, x / -7, x % -7);
        agree(x, -1024, x / -1024, x % -1024);
        agree(x, Integer.MAX_VALUE, x / Integer.MAX_VALUE, x % Integer.MAX_VALUE);
        agree(x, Integer.MIN_VALUE, x / Integer.MIN_VALUE, x % Integer.MIN_VALUE);
    }

    static void divide(long x) {
        agree(x, 2L, x / 2L, x % 2L);
        agree(x, 3L, x / 3L, x % 3L);
        agree(x, 7L, x / 7L, x % 7L);
        agree(x, 10L, x / 10L, x % 10L);
        agree(x, 1000000007L, x / 1000000007L, x % 1000000007L);
        agree(x, -5L, x / -5L, x % -5L);
        agree(x, -16L, x / -16L, x % -16L);
        agree(x, (1L << 31), x / (1L << 31), x % (1L << 31));
        agree(x, (1L << 40), x / (1L << 40), x % (1L << 40));
        agree(x, 0x100000001L, x / 0x100000001L, x % 0x100000001L);
        agree(x, Long.MAX_VALUE, x / Long.MAX_VALUE, x % Long.MAX_VALUE);
        agree(x, Long.MIN_VALUE, x / Long.MIN_VALUE, x % Long.MIN_VALUE);
    }

    public static void main(String[] arguments) throws Throwable {
        SplittableRandom random = new SplittableRandom(1);
        hot(() -> {
            divide(random.nextInt() >> random.nextInt(32));
            divide(random.nextLong() >> random.nextInt(64));
            divide(Integer.MAX_VALUE + random.nextInt(-2, 3));
            divide(Long.MAX_VALUE + random.nextInt(-2, 3));
        });
    }
}
