package passes;

import static support.Check.*;

import java.util.HashMap;

/** Inlining by the classes that a call has seen, and by those that the callers of a shared method have passed. */
public class Receivers {
    interface Shape {
        int sides();
    }

    static class Triangle implements Shape {
        public int sides() { return 3; }
    }

    static class Square implements Shape {
        public int sides() { return 4; }
    }

    static class Pentagon implements Shape {
        public int sides() { return 5; }
    }

    static class Hexagon implements Shape {
        public int sides() { return 6; }
    }

    static class Diamond extends Square {}

    record Key(int number) {
        @Override
        public int hashCode() { return number; }

        @Override
        public boolean equals(Object other) { return other instanceof Key key && key.number == number; }
    }

    static final Shape[] SHAPES = {new Triangle(), new Square(), new Pentagon(), new Hexagon(), new Triangle() {}};
    static final Shape[] TWO_METHODS = {new Square(), new Triangle(), new Diamond()};
    static final Object[] KEYS = {"one", 2, 3L, 4.0, new Key(5)};

    // IR simplify: call before 0, after 0
    static int three(Shape shape) { return shape.sides(); }

    // IR simplify: call before 1, after 1
    static int five(Shape shape) { return shape.sides(); }

    // IR simplify: call before 0, after 0
    static int twoMethods(Shape shape) { return shape.sides(); }

    static int shared(Shape shape) { return shape == null ? 0 : shape.sides(); }

    static int sharedToo(int factor, Shape shape) { return factor * shared(shape); }

    // IR simplify: call before 0, after 0
    static int passesOneClass(Shape shape) { return sharedToo(1, shape); }

    // IR simplify: call before 1, after 1
    static int passesAllClasses(Shape shape) { return sharedToo(1, shape); }

    // IR simplify: call before 0, after 0
    static Object looksUpOneClass(HashMap<Object, Object> map, Object key) { return map.get(key); }

    public static void main(String[] arguments) {
        HashMap<Object, Object> map = new HashMap<>();
        for (Object key : KEYS) map.put(key, key);
        for (int round = 0; round < 20_000; round++) {
            Shape any = SHAPES[round % 5];
            equal(any.sides(), five(any));
            equal(any.sides(), passesAllClasses(any));
            equal(3 + round % 3, three(SHAPES[round % 3]));
            equal(round % 3 == 1 ? 3 : 4, twoMethods(TWO_METHODS[round % 3]));
            equal(round % 7 == 0 ? 0 : 6, passesOneClass(round % 7 == 0 ? null : SHAPES[3]));
            equal(KEYS[round % 5], map.get(KEYS[round % 5]));
            equal(KEYS[4], looksUpOneClass(map, new Key(5)));
        }
        // Every guess now fails.
        for (int round = 0; round < 20_000; round++) {
            Shape any = SHAPES[round % 5];
            equal(any.sides(), three(any));
            equal(any.sides(), twoMethods(any));
            equal(any.sides(), passesOneClass(any));
            equal(KEYS[round % 5], looksUpOneClass(map, KEYS[round % 5]));
        }
    }
}
