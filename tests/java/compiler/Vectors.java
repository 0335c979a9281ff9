package compiler;

import static support.Check.*;

import java.util.Arrays;
import java.util.Random;

// flags: -Xbatch
// flags in wide: -Dusual=40
// flags in deoptimizing: -XX:UseAVX=2
// skip in gc-stress: it allocates too much
// skip in interpreted: it is about compiled loops, and would take long
/** Loops that are vectorized, and similar ones that must not be, against one trip at a time. */
public class Vectors {
    static final int LENGTH = 300;

    static final class Data {
        final int[] i, j;
        final long[] l;
        final float[] f = new float[LENGTH];
        final double[] d;
        final byte[] b = new byte[LENGTH];
        final short[] s = new short[LENGTH];
        final char[] c = new char[LENGTH];

        Data(long seed) {
            Random random = new Random(seed);
            i = random.ints(LENGTH).map(x -> x >> (x & 31)).toArray();
            j = seed % 3 == 0 ? i : random.ints(LENGTH).toArray();
            l = random.longs(LENGTH).toArray();
            d = random.doubles(LENGTH, -9, 9).toArray();
            d[5] = seed % 2 == 0 ? Double.NaN : -0.0;
            random.nextBytes(b);
            for (int k = 0; k < LENGTH; k++) f[k] = s[k] = (short) (c[k] = (char) random.nextInt());
        }

        @Override public String toString() { return Arrays.deepToString(new Object[] {i, j, l, f, d, b, s, c}); }
    }

    // Starts a reduction with `total`, and returns it.
    interface Loop { long run(Data x, int from, int to, long total); }

    static final Loop[] LOOPS = {
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.i[k] = x.i[k] * x.j[k] - (x.j[k] >> 3 ^ x.i[k] >>> 7 | 5) & -x.j[k] << 2; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.l[k] = (x.l[k] << 9 ^ x.l[k] >>> 40) - x.i[k] + 77; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.d[k] = Math.sqrt(Math.abs(x.d[k])) / x.f[k] - -x.d[k] * x.i[k]; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.f[k] = Math.abs(-x.f[k] * 3 + x.i[k]) / 7; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.f[k] = (float) x.d[k] + x.b[k]; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.b[k] = (byte) ((x.b[k] & 255) * x.s[k] + x.c[k] >> 3); return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) { x.s[k] += (byte) x.i[k]; x.c[k] ^= (short) x.j[k]; } return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) { x.b[k] -= x.i[k]; x.c[k] *= 3; t += x.b[k]; } return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.i[k] = Math.min(Math.abs(x.i[k]), 1000); return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.l[k] = Math.max(x.l[k], x.i[k]); return t; },
        (x, m, n, t) -> { int r = (int) t; for (int k = m; k < n; k++) r = r + x.i[k] - x.b[k] + x.c[k]; return r; },
        (x, m, n, t) -> { int r = (int) t; for (int k = m; k < n; k++) r = Math.max(r, x.i[k]); return r; },
        (x, m, n, t) -> { int r = (int) t; for (int k = m; k < n; k++) r = Math.min(x.s[k], r); return r; },
        (x, m, n, t) -> { int r = (int) t; for (int k = m; k < n; k++) { r ^= x.i[k]; x.d[k] *= 2; } return r; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) t |= x.l[k] & x.i[k] & x.j[k] & 0x1010101010L; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.l[k] = x.l[k] * 0x9e3779b97f4a7c15L >> 13; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) { x.d[k] += x.l[k]; x.f[k] = x.l[k]; x.i[k] = (int) (x.l[k] >> 7); } return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.l[k] = Math.abs(x.l[k]) + Math.abs(x.i[k]); return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.s[k] = (short) (x.l[k] >>> 3); return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) t = Math.min(t, x.l[k]); return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) t = Math.max(t, x.l[k] * x.i[k]); return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.d[k] = Math.max(-0.0, Math.min(x.d[k], 0.0)) + Math.max(x.f[k], 7f); return t; },
        (x, m, n, t) -> { double r = Double.longBitsToDouble(t); for (int k = m; k < n; k++) r = Math.min(r, x.d[k]); return Double.doubleToLongBits(r); },
        (x, m, n, t) -> { float r = Float.intBitsToFloat(~(int) t & 0xbfffffff); for (int k = m; k < n; k++) r = Math.max(Math.min(x.f[k] * 0, x.i[k]), r); return ~Float.floatToIntBits(r); },
        // Several reductions, which a store must keep from running one after the other.
        (x, m, n, t) -> { int r = (int) t, s = (int) (t >> 32); for (int k = m; k < n; k++) { r = Math.min(r, x.i[k]); s += x.j[k]; } return (long) s << 32 | r & 0xffffffffL; },
        (x, m, n, t) -> { int r = (int) t, s = (int) (t >> 32); for (int k = m; k < n; k++) { r ^= x.i[k]++; s += x.j[k]; } return (long) s << 32 | r & 0xffffffffL; },
        // Narrow lanes, and what needs the bits beyond them.
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.b[k] = (byte) (300 - x.b[k] + 0x181 ^ x.b[k] & 0x7f3); return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.c[k] = (char) (x.c[k] * x.s[k] - 70_000 + x.s[k] | 8); return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.b[k] = (byte) (x.b[k] + 100 >> 1); return t; },
        // The two arrays are sometimes one.
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.i[k + 1] = x.j[k] + 1; return t; },
        // Each trip needs the one before.
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.l[k + 1] += x.l[k]; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) x.l[k] = t += x.l[k]; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) t = x.l[k] - t; return t; },
        (x, m, n, t) -> { for (int k = m; k < n; k++) t += t + x.l[k]; return t; },
    };

    /** How long its loops usually are decides how long a method's vectors are. */
    static void check(int usualLength) {
        for (Loop loop : LOOPS) {
            Data scratch = new Data(1);
            for (int round = 0; round < 1000; round++) loop.run(scratch, 0, usualLength, 0);
            for (int seed = 0; seed < 70; seed++) {
                Data expected = new Data(seed), actual = new Data(seed);
                int from = seed % 5, to = LENGTH - 1 - seed;
                long total = seed;
                for (int k = from; k < to; k++) total = loop.run(expected, k, k + 1, total);
                equal(total, loop.run(actual, from, to, seed));
                equal(expected.toString(), actual.toString());
            }
        }
    }

    static long scaleAndSum(int[] values, int from) {
        long sum = 0;
        for (int index = from; index < values.length; index++) sum += values[index] *= 3;
        return sum;
    }

    /** A long loop runs in strips of 16,384 trips. */
    static void checkStrips() {
        for (int round = 0; round < 1000; round++) scaleAndSum(new int[LENGTH], 0);
        for (int length : new int[] {16_383, 16_384, 16_392, 32_769, 100_003}) {
            int[] values = new int[length + 1];
            Arrays.setAll(values, index -> index);
            equal(3L * length * (length + 1) / 2, scaleAndSum(values, 1));
            for (int index = 0; index <= length; index++) equal(3 * index, values[index]);
        }
    }

    public static void main(String[] arguments) {
        check(Integer.getInteger("usual", LENGTH - 1));
        checkStrips();
    }
}
