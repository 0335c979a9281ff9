package intrinsics;

import static support.Check.*;

import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.Random;

/** Math's functions stay close to StrictMath's, and give the same bits however they are called or compiled. */
// flags: -Xbatch
public class ElementaryFunctions {
    static final double[] SPECIAL = {0.0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 1e22, Double.MAX_VALUE,
        Double.MIN_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static final double[] NEAR_RIGHT_ANGLES = {0x1.604759040fb6fp68, 0x1.81ae0dffa3b33p959, 0x1.6ac5b262ca1ffp849};
    static final String[] NAMES = {"sin", "cos", "tan", "exp", "log", "log10"};

    static double[] all(double value, double exponent) {
        return new double[] {Math.sin(value), Math.cos(value), Math.tan(value), Math.exp(value), Math.log(value),
            Math.log10(value), Math.pow(value, exponent), Math.pow(value, 2)};
    }

    static void close(double expected, double actual) {
        if (expected == 0 || !Double.isFinite(expected)) equal(expected, actual);
        else that(Math.abs(expected - actual) <= 2 * Math.ulp(expected));
    }

    static void check(Method[][] methods, double value, double exponent) throws Exception {
        double[] results = all(value, exponent);
        for (int index = 0; index < NAMES.length; index++) {
            equal((double) methods[index][0].invoke(null, value), results[index]);
            close((double) methods[index][1].invoke(null, value), results[index]);
        }
        close(StrictMath.pow(value, exponent), results[6]);
        equal(Math.pow(value, SPECIAL[4]), results[7]);
    }

    static void checkProduct(long left, long right) {
        if (BigInteger.valueOf(left).multiply(BigInteger.valueOf(right)).bitLength() < Long.SIZE)
            equal(left * right, Math.multiplyExact(left, right));
        else thrown(ArithmeticException.class, "long overflow", () -> Math.multiplyExact(left, right));
    }

    public static void main(String[] arguments) throws Exception {
        Method[][] methods = new Method[NAMES.length][];
        for (int index = 0; index < NAMES.length; index++)
            methods[index] = new Method[] {
                Math.class.getMethod(NAMES[index], double.class), StrictMath.class.getMethod(NAMES[index], double.class)};

        double[] sums = new double[3];
        for (int time = 0; time < sums.length; time++) {
            Random random = new Random(1);
            for (int step = 0; step < 3000; step++) {
                double value = Math.scalb(random.nextDouble(), step % 30 - 20), exponent = random.nextGaussian();
                for (double result : all(value, exponent)) sums[time] += (int) Double.doubleToLongBits(result);
                if (step % 10 == 0) check(methods, step % 20 == 0 ? value : -value, exponent);
            }
            equal(sums[0], sums[time]);
            for (double value : SPECIAL)
                for (double exponent : SPECIAL) check(methods, value, exponent);
            for (double angle : NEAR_RIGHT_ANGLES) check(methods, angle, 1);
            double power = 1;
            for (int exponent = 0; exponent <= 22; exponent++, power *= 10) {
                equal(power, Math.pow(10, exponent));
                equal((double) exponent, Math.log10(power));
            }
        }

        for (long step = 0; step < 1000; step++) checkProduct(step << 40, 500 - step);
        long[] edges = {0, 1, -1, 1L << 31, 1L << 32, -1L << 31, 3037000499L, 3037000500L, Long.MAX_VALUE, Long.MIN_VALUE};
        for (long left : edges)
            for (long right : edges) checkProduct(left, right);
    }
}
