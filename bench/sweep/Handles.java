import static harness.Sweep.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.function.IntUnaryOperator;

/** Method and variable handles that are not constants, and the making of them. */
public class Handles {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType UNARY = methodType(int.class, int.class);
    static final MutableCallSite SITE = new MutableCallSite(UNARY);
    static final MethodHandle THROUGH_SITE = SITE.dynamicInvoker();

    volatile int count;

    static int twice(int value) {
        return 2 * value;
    }

    static int add(int left, int right) {
        return left + right;
    }

    static boolean isEven(int value) {
        return value % 2 == 0;
    }

    public static void main(String[] arguments) throws Throwable {
        MethodHandle twice = LOOKUP.findStatic(Handles.class, "twice", UNARY);
        MethodHandle add = LOOKUP.findStatic(Handles.class, "add", UNARY.appendParameterTypes(int.class));
        MethodHandle isEven = LOOKUP.findStatic(Handles.class, "isEven", methodType(boolean.class, int.class));
        MethodHandle length = LOOKUP.findVirtual(CharSequence.class, "length", methodType(int.class));
        MethodHandle builder = LOOKUP.findConstructor(StringBuilder.class, methodType(void.class));
        MethodHandle getter = LOOKUP.findGetter(Handles.class, "count", int.class);
        MethodHandle tree = MethodHandles.guardWithTest(isEven, MethodHandles.insertArguments(add, 0, 5),
                                                        MethodHandles.filterReturnValue(twice, twice));
        MethodHandle[] several = {twice, tree, MethodHandles.identity(int.class),
                                  MethodHandles.insertArguments(add, 1, 7)};
        VarHandle count = LOOKUP.findVarHandle(Handles.class, "count", int.class);
        VarHandle elements = MethodHandles.arrayElementVarHandle(long[].class);
        Handles object = new Handles();
        long[] numbers = new long[8];

        time("invokeExact, static", i -> (int) twice.invokeExact(i));
        time("invokeExact, interface", i -> (int) length.invokeExact((CharSequence) "text"));
        time("invokeExact, constructor", i -> ((StringBuilder) builder.invokeExact()).capacity());
        time("invokeExact, getter", i -> (int) getter.invokeExact(object));
        time("invokeExact, combinators", i -> (int) tree.invokeExact(i));
        time("invokeExact, four handles", i -> (int) several[i & 3].invokeExact(i));
        time("invoke with boxing", i -> (Integer) twice.invoke((Object) (i & 63)));
        time("invokeWithArguments", i -> (Integer) add.invokeWithArguments(i, 1));
        time("VarHandle of a field", i -> count.compareAndSet(object, 0, 0) ? (int) count.getVolatile(object) : 1);
        time("VarHandle of an array", i -> (long) elements.getAcquire(numbers, i & 7));
        time("findVirtual",
             i -> LOOKUP.findVirtual(String.class, "indexOf", UNARY).type().parameterCount());
        time("findVarHandle", i -> LOOKUP.findVarHandle(Handles.class, "count", int.class).coordinateTypes().size());
        time("bind, adapt and call once",
             i -> (long) length.bindTo("text").asType(methodType(long.class)).invokeExact());
        time("setTarget and call", i -> {
            SITE.setTarget(several[i & 3]);
            return (int) THROUGH_SITE.invokeExact(i);
        });
        time("LambdaMetafactory", i -> {
            CallSite site = LambdaMetafactory.metafactory(LOOKUP, "applyAsInt", methodType(IntUnaryOperator.class),
                                                          UNARY, twice, UNARY);
            return ((IntUnaryOperator) site.getTarget().invokeExact()).applyAsInt(i);
        });
        time("StringConcatFactory", i -> {
            MethodType type = methodType(String.class, int.class, String.class);
            CallSite site = StringConcatFactory.makeConcatWithConstants(LOOKUP, "join", type, "\1 of \1");
            return ((String) site.getTarget().invokeExact(i, "many")).length();
        });
    }
}
