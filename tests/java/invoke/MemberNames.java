package invoke;

import static java.lang.invoke.MethodHandleInfo.*;
import static java.lang.invoke.MethodType.methodType;
import static support.Check.*;

import java.lang.invoke.*;
import java.lang.reflect.InvocationTargetException;

// flags: -esa

/** How members resolve for method handles, with the library asserting that the VM's answers are consistent. */
public class MemberNames {
    interface Named {
        String name();

        default String greeting() { return "hello " + name(); }

        static String fixed() { return "fixed"; }
    }

    abstract static class Partial implements Named {
        static int shared = 3;

        final String sealed() { return "sealed"; }
    }

    static class Whole extends Partial {
        public String name() { return "whole"; }
    }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    static void check(MethodHandle handle, int kind, Class<?> declarer, Object result) throws Throwable {
        MethodHandleInfo info = LOOKUP.revealDirect(handle);
        equal(kind, info.getReferenceKind());
        same(declarer, info.getDeclaringClass());
        equal(result, handle.type().parameterCount() == 0 ? handle.invoke() : handle.invoke(new Whole()));
    }

    public static void main(String[] arguments) throws Throwable {
        check(LOOKUP.findVirtual(Named.class, "name", TEXT), REF_invokeInterface, Named.class, "whole");
        check(LOOKUP.findVirtual(Partial.class, "name", TEXT), REF_invokeVirtual, Partial.class, "whole");
        check(LOOKUP.findVirtual(Whole.class, "greeting", TEXT), REF_invokeVirtual, Whole.class, "hello whole");
        check(LOOKUP.findVirtual(Whole.class, "sealed", TEXT), REF_invokeVirtual, Partial.class, "sealed");
        check(LOOKUP.findStatic(Named.class, "fixed", TEXT), REF_invokeStatic, Named.class, "fixed");
        check(LOOKUP.unreflect(Named.class.getMethod("greeting")), REF_invokeInterface, Named.class, "hello whole");
        check(LOOKUP.findStaticGetter(Whole.class, "shared", int.class), REF_getStatic, Partial.class, 3);

        thrown(NoSuchMethodException.class, () -> LOOKUP.findStatic(Whole.class, "fixed", TEXT));
        thrown(NoSuchMethodException.class, () -> LOOKUP.findConstructor(Named.class, methodType(void.class)));
        thrown(NoSuchMethodException.class, () -> LOOKUP.findVirtual(int.class, "name", TEXT));
        thrown(NoSuchFieldException.class, () -> LOOKUP.findGetter(Whole.class, "shared", long.class));
        thrown(IllegalAccessException.class, () -> LOOKUP.findGetter(Whole.class, "shared", int.class));
        thrown(IllegalAccessException.class, () -> LOOKUP.findStatic(Whole.class, "name", TEXT));
        thrown(IllegalAccessException.class, () -> LOOKUP.findVirtual(MethodHandle.class, "invokeBasic", TEXT));

        MethodHandle fixed = LOOKUP.findStatic(Named.class, "fixed", TEXT);
        equal("fixed", (String) MethodHandles.exactInvoker(TEXT).invokeExact(fixed));
        Throwable refusal = thrown(InvocationTargetException.class,
                () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(fixed, (Object) new Object[0]));
        same(UnsupportedOperationException.class, refusal.getCause().getClass());
    }
}
