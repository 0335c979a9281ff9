package invoke;

import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;
import static support.Check.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.WrongMethodTypeException;

/** Method handles of every kind, both as constants, which a compiler inlines, and as variables. */
public class Handles {
    interface Named {
        String name();
    }

    static class Base implements Named {
        long field;
        static double shared;

        Base(long field) { this.field = field; }

        public String name() { return "base"; }
    }

    static class Derived extends Base {
        Derived() { super(0); }

        public String name() { return "derived"; }
    }

    static double mix(int a, long b, float c, double d, byte e, Object f, long g, int h, char i, Object j) {
        return a + b + c + d + e + g + h + i + (f == j ? 100 : 0);
    }

    static int divide(int left, int right) { return left / right; }

    static boolean isEven(int value) { return value % 2 == 0; }

    static final MethodHandle MIX, VIRTUAL, INTERFACE, NEW, GET, SET, SET_STATIC, COMBINED;

    static {
        try {
            Lookup lookup = lookup();
            MIX = lookup.findStatic(Handles.class, "mix", methodType(double.class, int.class, long.class, float.class,
                double.class, byte.class, Object.class, long.class, int.class, char.class, Object.class));
            VIRTUAL = lookup.findVirtual(Base.class, "name", methodType(String.class));
            INTERFACE = lookup.findVirtual(Named.class, "name", methodType(String.class));
            NEW = lookup.findConstructor(Base.class, methodType(void.class, long.class));
            GET = lookup.findGetter(Base.class, "field", long.class);
            SET = lookup.findSetter(Base.class, "field", long.class);
            SET_STATIC = lookup.findStaticSetter(Base.class, "shared", double.class);

            // value is even ? 60 / value, or -1 if that throws : value
            MethodHandle divide =
                lookup.findStatic(Handles.class, "divide", methodType(int.class, int.class, int.class));
            MethodHandle isEven = lookup.findStatic(Handles.class, "isEven", methodType(boolean.class, int.class));
            MethodHandle handler = dropArguments(constant(int.class, -1), 0, ArithmeticException.class);
            MethodHandle quotient = catchException(insertArguments(divide, 0, 60), ArithmeticException.class, handler);
            COMBINED = guardWithTest(isEven, quotient, identity(int.class));
        } catch (ReflectiveOperationException exception) {
            throw new AssertionError(exception);
        }
    }

    static void direct(MethodHandle mix, MethodHandle virtual, MethodHandle ofInterface) throws Throwable {
        Object object = "";
        equal(136.0, (double) mix.invokeExact(1, 2L, 3f, 4.0, (byte) 5, object, 6L, 7, (char) 8, object));
        equal("derived", (String) virtual.invokeExact((Base) new Derived()));
        equal("base", (String) ofInterface.invokeExact((Named) new Base(0)));
    }

    public static void main(String[] arguments) throws Throwable {
        MethodHandle[] variables = {MIX, VIRTUAL, INTERFACE};
        hot(() -> direct(variables[0], variables[1], variables[2]));
        hot(() -> {
            direct(MIX, VIRTUAL, INTERFACE);
            Base base = (Base) NEW.invokeExact(5L);
            SET.invokeExact(base, (long) GET.invokeExact(base) + 1);
            SET_STATIC.invoke((Object) base.field);
            equal(6.0, Base.shared);
            equal(15, (int) COMBINED.invokeExact(4));
        });
        equal(-1, (int) COMBINED.invokeExact(0));
        equal(7, COMBINED.invokeWithArguments(7));
        equal("derived", VIRTUAL.bindTo(new Derived()).asSpreader(Object[].class, 0).invoke(new Object[0]));
        equal("name", lookup().revealDirect(VIRTUAL).getName());

        thrown(WrongMethodTypeException.class, () -> { GET.invokeExact(); });
        thrown(NullPointerException.class, () -> direct(MIX, VIRTUAL, null));
        thrown(NullPointerException.class, () -> VIRTUAL.invoke((Base) null));
        thrown(ClassCastException.class, () -> INTERFACE.invoke((Object) "unnamed"));
        thrown(NoSuchMethodException.class, () -> lookup().findStatic(Handles.class, "absent", methodType(void.class)));
        thrown(NoSuchFieldException.class, () -> lookup().findGetter(Base.class, "field", int.class));
        thrown(IllegalAccessException.class, () -> lookup().findGetter(String.class, "hash", int.class));
    }
}
