package compiler;

import static support.Check.*;

import java.util.List;

// More live values than registers, rotated in cycles and carried across calls, allocations and exceptions. The first
// result of each method, which the interpreter computes, is what every later one must be.
public class RegisterPressure {
    static Object sink;

    static List<Object> rotate(int seed, int rounds) {
        long j0 = seed + 0, j1 = seed + 1, j2 = seed + 2, j3 = seed + 3, j4 = seed + 4, j5 = seed + 5,
            j6 = seed + 6, j7 = seed + 7, j8 = seed + 8, j9 = seed + 9, j10 = seed + 10, j11 = seed + 11,
            j12 = seed + 12, j13 = seed + 13, j14 = seed + 14, j15 = seed + 15, j16 = seed + 16, j17 = seed + 17;
        double d0 = j0, d1 = j1, d2 = j2, d3 = j3, d4 = j4, d5 = j5,
            d6 = j6, d7 = j7, d8 = j8, d9 = j9, d10 = j10, d11 = j11,
            d12 = j12, d13 = j13, d14 = j14, d15 = j15, d16 = j16, d17 = j17;
        Object o0 = j0 << 9, o1 = j1 << 9, o2 = j2 << 9, o3 = j3 << 9, o4 = j4 << 9, o5 = j5 << 9,
            o6 = j6 << 9, o7 = j7 << 9, o8 = j8 << 9, o9 = j9 << 9, o10 = j10 << 9, o11 = j11 << 9,
            o12 = j12 << 9, o13 = j13 << 9, o14 = j14 << 9, o15 = j15 << 9, o16 = j16 << 9, o17 = j17 << 9;
        for (int round = 0; round < rounds; round++) {
            if (round % 3 != 0) {
                long j = j0 * 31 + j9 / (round + 1);
                j0 = j1; j1 = j2; j2 = j3; j3 = j4; j4 = j5; j5 = j6;
                j6 = j7; j7 = j8; j8 = j9; j9 = j10; j10 = j11; j11 = j12;
                j12 = j13; j13 = j14; j14 = j15; j15 = j16; j16 = j17; j17 = j;
            }
            if (round % 2 == 0) {
                double d = d0;
                d0 = d1; d1 = d2; d2 = d3; d3 = d4; d4 = d5; d5 = d6;
                d6 = d7; d7 = d8; d8 = d9; d9 = d10; d10 = d11; d11 = d12;
                d12 = d13; d13 = d14; d14 = d15; d15 = d16; d16 = d17; d17 = d;
                Object o = o0;
                o0 = o1; o1 = o2; o2 = o3; o3 = o4; o4 = o5; o5 = o6;
                o6 = o7; o7 = o8; o8 = o9; o9 = o10; o10 = o11; o11 = o12;
                o12 = o13; o13 = o14; o14 = o15; o15 = o16; o16 = o17; o17 = o;
            }
            if (round % 5 == 0) sink = new long[round];
            try {
                if (round % 7 == 0) d3 += failOnOdd(round);
            } catch (IllegalStateException exception) {
                j4 <<= round;
            }
        }
        return List.of(j0, j1, j2, j3, j4, j5, j6, j7, j8,
                j9, j10, j11, j12, j13, j14, j15, j16, j17,
                d0, d1, d2, d3, d4, d5, d6, d7, d8,
                d9, d10, d11, d12, d13, d14, d15, d16, d17,
                o0, o1, o2, o3, o4, o5, o6, o7, o8,
                o9, o10, o11, o12, o13, o14, o15, o16, o17);
    }

    static final IllegalStateException ODD = new IllegalStateException();

    static int failOnOdd(int value) {
        if (value % 2 != 0) throw ODD;
        return value;
    }

    // Passes its arguments on in another order, some of them on the stack.
    static String shuffle(int depth, long a, long b, Object c, Object d, int e, int f, Object g, Object h,
            double i, double j, double k, double l, float m, float n, float o, double p, double q, double r) {
        if (depth > 0) return shuffle(depth - 1, b, a, h, g, f, e, c, d, r, i, j, k, n, o, m, l, p, q);
        return List.of(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r).toString();
    }

    static String shuffle() {
        return shuffle(5, 1L << 40, 2, "c", "d", 5, 6, "g", "h", 9, 10, 11, 12, 13, 14, 15, 16, 17, 18);
    }

    public static void main(String[] arguments) throws Throwable {
        List<Object> rotated = rotate(7, 23);
        String shuffled = shuffle();
        hot(() -> {
            equal(rotated, rotate(7, 23));
            equal(shuffled, shuffle());
        });
    }
}
