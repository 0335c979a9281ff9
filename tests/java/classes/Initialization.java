package classes;

import static support.Check.*;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** JVMS 5.5: when a class is initialized, in what order, and what follows a failure. */
public class Initialization {
    static final StringBuilder log = new StringBuilder();

    static int note(String event) {
        log.append(event);
        return 1;
    }

    static void happened(String expected) {
        equal(expected, log.toString());
        log.setLength(0);
    }

    interface Plain { int FIELD = note("Plain "); }
    interface WithDefault { int FIELD = note("WithDefault "); default void method() {} }
    static class Parent { static int inherited = note("Parent "); }
    static class Child extends Parent implements Plain, WithDefault {
        static final String CONSTANT = "constant";
        static { note("Child "); }
    }

    static class First { static int value = Second.value + 1; }
    static class Second { static int value = First.value + 10; }

    static class Throws { static int value = 1 / log.length(); }
    static class BelowThrows extends Throws {}
    static class Errs { static int value = raise(); }

    static int raise() { throw new InternalError(); }

    static final CountDownLatch entered = new CountDownLatch(1);
    static class Slow {
        static int value;
        static int read() { return value; }
        static {
            // The initializing thread may run this class's compiled code, and no other thread may.
            for (int round = 0; round < HOT; round++) readSlow();
            entered.countDown();
            LockSupport.parkNanos(50_000_000);
            value = 42;
        }
    }

    static int readSlow() { return Slow.read(); }

    static class Late { static int value = note("Late "); }

    static int rarely(boolean now) { return now ? Late.value : 0; }

    public static void main(String[] arguments) throws Throwable {
        Object[] unused = {Child.CONSTANT, new Child[1], Child.class};
        that(!(unused[0] instanceof Child));
        Class.forName("classes.Initialization$Child", false, Initialization.class.getClassLoader());
        happened("");
        equal(1, Child.inherited);
        happened("Parent ");
        new Child();
        happened("WithDefault Child ");

        equal(11, First.value);
        equal(10, Second.value);

        Throwable cause = thrown(ExceptionInInitializerError.class, () -> Throws.value++).getCause();
        same(ArithmeticException.class, cause.getClass());
        thrown(NoClassDefFoundError.class, "Could not initialize class classes.Initialization$Throws",
            () -> Throws.value++);
        thrown(NoClassDefFoundError.class, () -> new BelowThrows());
        thrown(InternalError.class, () -> Errs.value++);

        Thread initializer = start(() -> readSlow());
        entered.await();
        inParallel(3, () -> equal(42, readSlow()));
        initializer.join();

        hot(() -> rarely(false));
        happened("");
        equal(1, rarely(true));
        happened("Late ");
    }
}
