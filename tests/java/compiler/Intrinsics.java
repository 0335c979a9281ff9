package compiler;

import static support.Check.*;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** Library methods that a VM replaces with code of its own, against plain loops. */
// flags: -Xbatch
// flags in gc-stress: -XX:CollectEvery=4999
public class Intrinsics {
    static final double[] SPECIAL = {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -7, 1e300, Double.MIN_VALUE, Double.NaN,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static void bits(long value, long other) {
        int count = 0, leading = 64, trailing = 64;
        long swapped = 0;
        for (int bit = 0; bit < 64; bit++) {
            if ((value >>> bit & 1) == 0) continue;
            if (count++ == 0) trailing = bit;
            leading = 63 - bit;
            swapped |= 1L << (bit ^ 56);
        }
        int low = (int) value, high = (int) (value >>> 32);
        equal(count, Long.bitCount(value));
        equal(count, Integer.bitCount(low) + Integer.bitCount(high));
        equal(leading, Long.numberOfLeadingZeros(value));
        equal(Math.min(leading, 32), Integer.numberOfLeadingZeros(high));
        equal(trailing, Long.numberOfTrailingZeros(value));
        equal(Math.min(trailing, 32), Integer.numberOfTrailingZeros(low));
        equal(swapped, Long.reverseBytes(value));
        equal((int) (swapped >>> 32), Integer.reverseBytes(low));
        equal(value << other | value >>> -other, Long.rotateLeft(value, (int) other));
        equal(BigInteger.valueOf(value).multiply(BigInteger.valueOf(other)).shiftRight(64).longValue(),
            Math.multiplyHigh(value, other));
    }

    static void reals(double left, double right) {
        boolean isUnordered = left != left || right != right;
        equal(isUnordered ? Double.NaN : Double.compare(left, right) < 0 ? left : right, Math.min(left, right));
        equal(isUnordered ? Double.NaN : Double.compare(left, right) > 0 ? left : right, Math.max(left, right));
        equal(left <= 0 ? 0 - left : left, Math.abs(left));
        equal(StrictMath.floor(left), Math.floor(left));
        equal(StrictMath.ceil(left), Math.ceil(left));
        equal(StrictMath.rint(left), Math.rint(left));
        close(StrictMath.sqrt(left), Math.sqrt(left));
        close(StrictMath.sin(left), Math.sin(left));
        close(StrictMath.log(left), Math.log(left));
        close(StrictMath.exp(left), Math.exp(left));
        close(StrictMath.pow(left, right), Math.pow(left, right));
        if (left != left) equal(0x7FF8000000000000L, Double.doubleToLongBits(-left));
    }

    static void close(double expected, double actual) {
        if (!(Math.abs(expected - actual) <= 2 * Math.ulp(expected)) || Double.isInfinite(expected))
            equal(expected, actual);
    }

    // Two strings of 'a's that differ at one place, at every length around those of the vector registers.
    static void strings(int length, int place, char odd) {
        char[] characters = new char[length];
        Arrays.fill(characters, 'a');
        char[] plainCharacters = characters.clone();
        characters[place] = odd;
        String plain = new String(plainCharacters), marked = new String(characters);
        int hash = 0;
        for (char character : characters) hash = 31 * hash + character;
        equal(hash, marked.hashCode());
        that(!plain.equals(marked) && marked.equals(new String(characters)));
        equal(odd - 'a', marked.compareTo(plain));
        equal(place, marked.indexOf(odd));
        equal(place, marked.indexOf(marked.substring(place)));
        equal(-1, plain.indexOf(odd));
        equal(place, Arrays.mismatch(characters, plainCharacters));
        that(Arrays.equals(characters, marked.toCharArray()));
        equal(marked, new String(marked.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
    }

    static int exact(int left, int right) { return Math.addExact(Math.multiplyExact(left, right), right); }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        for (int round = 0; round < HOT; round++) {
            bits(random.nextLong() >>> random.nextInt(64) << random.nextInt(64), random.nextLong());
            reals(SPECIAL[round % SPECIAL.length], SPECIAL[round / SPECIAL.length % SPECIAL.length]);
            int length = 1 + round % 70;
            strings(length, random.nextInt(length), "bé€".charAt(round % 3));
            equal(3 * round + 3, exact(round, 3));
        }
        thrown(ArithmeticException.class, "integer overflow", () -> exact(1 << 16, 1 << 15));
        thrown(ArithmeticException.class, "integer overflow", () -> exact(Integer.MAX_VALUE, 1));
    }
}
