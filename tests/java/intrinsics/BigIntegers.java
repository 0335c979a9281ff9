package intrinsics;

import static java.math.BigInteger.ONE;
import static support.Check.*;

import java.math.BigInteger;
import java.util.Random;

/** Sums and small multiples against arithmetic on bytes; and products, quotients, shifts and powers against those. */
// flags: -Xbatch -XX:FullThreshold=200
// flags in gc-stress: -XX:CollectEvery=20011
public class BigIntegers {
    static final Random random = new Random(1);

    // Words of all ones and all zeros make the longest carries.
    static BigInteger number(int words) {
        byte[] bytes = new byte[4 * words];
        random.nextBytes(bytes);
        int kind = random.nextInt(4);
        for (int index = 0; kind < 2 && index < bytes.length; index++)
            bytes[index] = (byte) (kind == 0 || bytes[index | 3] < 0 ? -1 : 0);
        bytes[0] |= 1;
        return new BigInteger(1, bytes);
    }

    static long digit(byte[] bytes, int place) {
        return place < bytes.length ? bytes[bytes.length - 1 - place] & 0xff : 0;
    }

    static BigInteger combination(BigInteger left, long leftFactor, BigInteger right, long rightFactor) {
        byte[] first = left.toByteArray(), second = right.toByteArray();
        byte[] result = new byte[Math.max(first.length, second.length) + 5];
        long carry = 0;
        for (int place = 0; place < result.length; place++, carry >>= 8) {
            carry += digit(first, place) * leftFactor + digit(second, place) * rightFactor;
            result[result.length - 1 - place] = (byte) carry;
        }
        return new BigInteger(result);
    }

    static void checkSums(BigInteger left, BigInteger right, long factor) {
        equal(combination(left, 1, right, 1), left.add(right));
        equal(combination(left, 1, right, -1), left.subtract(right));
        equal(combination(left, factor, right, 0), left.multiply(BigInteger.valueOf(factor)));
    }

    static BigInteger product(BigInteger left, BigInteger right) {
        BigInteger sum = BigInteger.ZERO, base = BigInteger.valueOf(256);
        for (byte digit : right.toByteArray())
            sum = sum.multiply(base).add(left.multiply(BigInteger.valueOf(digit & 0xff)));
        return sum;
    }

    static void checkProduct(int leftWords, int rightWords) {
        BigInteger left = number(leftWords), right = number(rightWords), product = product(left, right);
        equal(product, left.multiply(right));
        equal(product, right.multiply(left));
        BigInteger[] division = product.add(right).subtract(ONE).divideAndRemainder(right);
        equal(left, division[0]);
        equal(right.subtract(ONE), division[1]);

        int distance = random.nextInt(100);
        BigInteger power = BigInteger.ZERO.setBit(distance);
        equal(product(left, power), left.shiftLeft(distance));
        equal(left.divide(power), left.shiftRight(distance));
    }

    static void checkPower(int words, int exponentBits) {
        BigInteger modulus = number(words).or(ONE), base = number(words), power = ONE;
        BigInteger exponent = new BigInteger(exponentBits, random);
        for (int bit = exponentBits - 1; bit >= 0; bit--)
            power = power.multiply(power).multiply(exponent.testBit(bit) ? base : ONE).mod(modulus);
        equal(power, base.modPow(exponent, modulus));
    }

    public static void main(String[] arguments) {
        for (int step = 0; step < 2500; step++) {
            long factor = Math.max(1, (step % 5 == 0 ? -1L : random.nextLong()) >>> 32 + step % 32);
            // The second kind has a multiple that just does or does not need another word.
            BigInteger left = step % 3 > 0 ? number(5 + step % 7)
                    : ONE.shiftLeft(288).divide(BigInteger.valueOf(factor)).add(BigInteger.valueOf(step & 1));
            checkSums(left, number(1 + random.nextInt(12)), step % 11 == 0 ? -factor : factor);
        }
        for (int left = 1; left < 30; left++)
            for (int right = 1; right < 30; right++) checkProduct(left, right);
        for (int left : new int[] {511, 512, 513, 1024, 1025, 1543})
            for (int right : new int[] {2, 3, 8, 79}) checkProduct(left, right);
        for (int step = 0; step < 400; step++) {
            BigInteger value = number(1 + step % 40);
            equal(product(value, value), value.pow(2));
        }
        for (int step = 0; step < 200; step++) checkPower(1 + step % 25, 20);
        for (int words : new int[] {511, 512, 513}) checkPower(words, 4);
    }
}
