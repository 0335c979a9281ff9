package compiler;

import static support.Check.*;

import java.util.Arrays;
import java.util.Random;

// flags: -Xbatch
// flags in wide: -Dusual=40
// flags in deoptimizing: -XX:UseAVX=2
// skip in gc-stress: it allocates too much
/** Loops that are vectorized, and similar ones that must not be, against one trip at a time. */
public class Vectors {
    static final int LENGTH = 100;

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
            d[5] = Double.NaN;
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
            for (int round = 0; round < 3000; round++) loop.run(scratch, 0, usualLength, 0);
            for (int seed = 0; seed < LENGTH; seed++) {
                Data expected = new Data(seed), actual = new Data(seed);
                int from = seed % 5, to = LENGTH - 1 - seed;
                long total = seed;
                for (int k = from; k < to; k++) total = loop.run(expected, k, k + 1, total);
                equal(total, loop.run(actual, from, to, seed));
                equal(expected.toString(), actual.toString());
            }
        }
    }

    public static void main(String[] arguments) { check(Integer.getInteger("usual", LENGTH - 1)); }
}
