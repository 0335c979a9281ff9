package bytecodes;

import static support.Check.*;

/** Dispatch of every kind, and more arguments than there are registers. */
public class Calls {
    interface Shape {
        int corners();
        default int sides() { return viaPrivate(); }
        private int viaPrivate() { return corners(); }
        static int none() { return 0; }
    }

    interface Round extends Shape {
        default int corners() { return Shape.none(); }
        default int sides() { return 1 + Shape.super.sides(); }
    }

    // Calls sides() virtually, although no class declares it.
    abstract static class Figure implements Shape {}

    static class Triangle extends Figure {
        public int corners() { return 3; }
    }

    static class Square extends Triangle {
        public int corners() { return super.corners() + 1; }
    }

    static class Circle extends Figure implements Round {}

    static class Line {
        public int corners() { return 2; }
    }

    static class Segment extends Line implements Shape {}  // Implements by inheriting.

    static int throughInterface(Shape shape) { return shape.corners() * 10 + shape.sides(); }

    static int throughClass(Figure figure) { return figure.corners() * 10 + figure.sides(); }

    double many(byte a, double b, long c, float d, char e, Object f, int g, double h, short i, long j, float k,
        boolean l, double m, double n, int o, float p, double q, String r, double s, long t, int depth) {
        if (depth > 0) return many(a, h, j, k, e, f, o, b, i, c, d, !l, n, m, g, p, s, r, q, t, depth - 1);
        same(f, r);
        return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * g + 7 * h + 8 * i + 9 * j + 10 * k + (l ? 11 : 0) + 12 * m
            + 13 * n + 14 * o + 15 * p + 16 * q + 17 * s + 18 * t;
    }

    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    public static void main(String[] arguments) throws Throwable {
        Shape[] shapes = {new Triangle(), new Square(), new Circle(), new Segment(), () -> 5};
        int[] expected = {33, 44, 1, 22, 55};
        for (int known = 1; known <= shapes.length; known++) {
            for (int round = 0; round < HOT; round++) {
                Shape shape = shapes[round % known];
                equal(expected[round % known], throughInterface(shape));
                if (shape instanceof Figure figure) equal(expected[round % known], throughClass(figure));
            }
        }
        thrown(NullPointerException.class, () -> throughInterface(null));
        thrown(NullPointerException.class, () -> throughClass(null));

        Calls calls = new Calls();
        hot(() -> equal(1999.0,
            calls.many((byte) 1, 2, 3, 4, (char) 5, "", 6, 7,
                (short) 8, 9, 10, true, 12, 13, 14, 15, 16, "", 17, 18, 4)));
        equal(75025, fibonacci(25));
    }
}
