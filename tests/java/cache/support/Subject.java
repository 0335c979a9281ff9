package cache.support;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/**
 * The program whose code SavedCode saves. It runs each of its methods until it is fully compiled, and prints the last
 * result. Properties change its constants and what it loads; a class whose name ends in 2 can stand in for its twin.
 */
public class Subject {
    static class Callee1 {
        static int step(int value) { return value + 1; }
    }

    static class Callee2 {
        static int step(int value) { return value + 2; }
    }

    static class Base1 {
        int inherited = 100;
    }

    static class Base2 {
        long wide = -1;
        int before = -1, inherited = 100;
    }

    static class Derived extends Base1 {
        int own = 7;
    }

    static class Shape {
        int corners() { return 0; }
    }

    static class Square extends Shape {
        @Override
        int corners() { return 4; }
    }

    // Nothing initializes this before `late` runs, so starter code must link to it as it goes.
    static class Late1 extends Shape {
        static int count = announce();
        int value = 5;

        static int announce() {
            System.out.println("Late is initialized");
            return 20;
        }

        int twice() { return 2 * value; }
    }

    // The same, but that every reference to it is of another kind.
    static class Late2 extends Square implements Doubling {
        static volatile int count = Integer.parseInt("20");
        volatile int value = 5;

        @Override
        public int value() { return value; }
    }

    interface Doubling {
        int value();

        default int twice() { return 3 * value(); }
    }

    static class Broken1 {
        static int value = 1;
    }

    static class Broken2 {
        int value = 1;
    }

    // Its twin has another body, and the same layout.
    static class Root1 {
        int scale = 1;

        int depth() { return 1; }
    }

    static class Root2 {
        int scale = 1;

        int depth() { return 2; }
    }

    static class Leaf extends Root1 {
        int size = 9;

        int area() { return size * size * scale; }
    }

    // Its twin has a field more, in what was padding.
    static class Padded1 {
        byte first = 1;

        int sum() { return first; }
    }

    static class Padded2 {
        byte first = 1, second = 2;

        int sum() { return first + second; }
    }

    static class Copyable extends Padded1 implements Cloneable {
        Copyable copy() {
            try {
                return (Copyable) clone();
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    public static class Parent {}

    public static class Child extends Parent {}

    /** Defines its own Parent and Child, from the same bytes as any other. */
    static class Isolating extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("cache.")) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            try (InputStream file = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException failure) {
                throw new ClassNotFoundException(name, failure);
            }
        }
    }

    static final int FACTOR = Integer.getInteger("factor", 3);
    static final Object FIRST = new Object(), SECOND = Boolean.getBoolean("alias") ? FIRST : new Object();
    static final IntUnaryOperator SQUARE;
    static final Class<?> PARENT;
    static final Object CHILD;

    static {
        // The library numbers lambda classes as it makes them, so this gives the others new and longer names.
        if (Boolean.getBoolean("renumber")) {
            Runnable[] earlier = {() -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {},
                                  () -> {}, () -> {}};
        }
        SQUARE = value -> value * value;
        try {
            ClassLoader loader = new Isolating(), other = new Isolating();
            CHILD = loader.loadClass("cache.support.Subject$Child").getConstructor().newInstance();
            PARENT = (Boolean.getBoolean("estrange") ? other : loader).loadClass("cache.support.Subject$Parent");
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    static int callee(int value) { return Callee1.step(value); }

    static int layout(Derived derived) { return derived.inherited + derived.own; }

    static int constant(int value) { return value * FACTOR; }

    static int identity() { return FIRST == SECOND ? 1 : 0; }

    static int kinship() { return PARENT.isInstance(CHILD) ? 1 : 0; }

    static int virtual(Shape shape) { return shape.corners(); }

    static int constantLambda(int value) { return SQUARE.applyAsInt(value); }

    static int capturingLambda(int value) {
        IntUnaryOperator adder = other -> other + value;
        return adder.applyAsInt(5);
    }

    static int passedLambda(IntUnaryOperator operator) { return operator.applyAsInt(-6); }

    static String concatenation(int number, String text) { return "<" + number + ":" + text + ">"; }

    static final Object[] STORED = new String[1];

    static int rarePath(int divisor) {
        try {
            synchronized (STORED) {
                STORED[0] = divisor > 1000 ? "never resolved" : new String("stored");
                return 60 / divisor;
            }
        } catch (ArithmeticException expected) {
            return expected.getStackTrace()[0].getMethodName().length();
        }
    }

    static int late(int round) {
        if (round == 0) System.out.println("late is called");
        if (round < 30) return 0;
        Object object = new Late1();
        Late1 late = object instanceof Late1 ? (Late1) object : null;
        Late1.count = 20;
        late.value++;
        return late.twice() + Late1.count;
    }

    static int broken() {
        try {
            return Broken1.value;
        } catch (IncompatibleClassChangeError expected) {
            return -1;
        }
    }

    static int unrelated(Leaf leaf) { return leaf.area(); }

    static int inherited(Leaf leaf) { return leaf.depth(); }

    static Copyable cloned(Copyable original) { return original.copy(); }

    static int recurring(Shape shape) { return shape.corners() + 1; }

    static int loop() {
        int sum = 0;
        for (int index = 0; index < 200_000; index++) sum += index & 3;
        return sum;
    }

    static void show(String name, IntSupplier method) {
        int result = 0;
        for (int round = 0; round < 600; round++) result = method.getAsInt();
        System.out.println(name + " = " + result);
    }

    // By name, since the verifier would load a class that is assigned to its superclass.
    static Shape newSquare() throws ReflectiveOperationException {
        return (Shape) Class.forName("cache.support.Subject$Square").getDeclaredConstructor().newInstance();
    }

    public static void main(String[] arguments) throws Throwable {
        String hiddenName = SQUARE.getClass().getName();
        System.out.println("lambda " + hiddenName.substring(0, hiddenName.indexOf('/')));
        System.out.println("address " + hiddenName.substring(hiddenName.indexOf('/') + 1));

        Derived derived = new Derived();
        Shape shape = Boolean.getBoolean("square") ? newSquare() : new Shape();
        // These two classes have the same content, so only its site can say which one a profile saw.
        IntUnaryOperator passed = Math::abs, twin = Math::abs;
        show("callee", () -> callee(10));
        show("layout", () -> layout(derived));
        show("constant", () -> constant(10));
        show("identity", () -> identity());
        show("kinship", () -> kinship());
        show("virtual", () -> virtual(shape));
        show("constantLambda", () -> constantLambda(9));
        show("capturingLambda", () -> capturingLambda(9));
        show("passedLambda", () -> passedLambda(passed));
        show("concatenation", () -> concatenation(42, "cezve").hashCode());
        show("rarePath", () -> rarePath(5));
        // The compiler then sees what the references are, and links them in the shortest ways.
        if (!Boolean.getBoolean("renumber"))
            Class.forName("cache.support.Subject$Late1", false, Subject.class.getClassLoader());
        int[] round = {0};
        show("late", () -> late(round[0]++));
        show("broken", () -> broken());
        Leaf leaf = new Leaf();
        show("unrelated", () -> unrelated(leaf));
        show("inherited", () -> inherited(leaf));
        Copyable copyable = new Copyable();
        show("cloned", () -> cloned(copyable).sum());
        for (int count = 0; count < 120; count++) recurring(shape);
        System.out.println("loop = " + loop());

        if (Boolean.getBoolean("surprise")) {
            Shape square = newSquare();
            show("late virtual", () -> virtual(square));
            show("late passedLambda", () -> passedLambda(SQUARE));
            show("late rarePath", () -> rarePath(0));
        }
    }
}
