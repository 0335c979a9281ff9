package invoke;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import java.lang.invoke.*;
import java.util.function.IntSupplier;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Type;
import support.Classes;

/** invokedynamic with bootstrap methods of our own, as a dynamic language has. */
public class CallSites {
    static final MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = site.dynamicInvoker();
    static int bootstraps;

    public static CallSite bootstrap(MethodHandles.Lookup lookup, String name, MethodType type, Object... constants) {
        bootstraps++;
        if (name.equals("refused")) throw new IllegalStateException();
        equal(new Object[] {1, 2L, 3f, 4.0, "five", int[].class, MethodType.methodType(void.class)}, constants);
        equal(name, lookup.lookupClass().getName());
        return site;
    }

    static IntSupplier callerOf(String name) throws Exception {
        Handle bootstrap = new Handle(H_INVOKESTATIC, "invoke/CallSites", "bootstrap",
            MethodType.methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class,
                Object[].class).toMethodDescriptorString(), false);
        Classes classes = new Classes();
        classes.addClass(name, Classes.OBJECT, "java/util/function/IntSupplier")
            .method(ACC_PUBLIC, "getAsInt", "()I", code -> {
                code.visitInvokeDynamicInsn(name, "()I", bootstrap, 1, 2L, 3f, 4.0, "five", Type.getType("[I"),
                    Type.getMethodType("()V"));
                code.visitInsn(IRETURN);
            });
        return (IntSupplier) classes.loadClass(name).getConstructor().newInstance();
    }

    public static void main(String[] arguments) throws Throwable {
        IntSupplier caller = callerOf("accepted");
        // The target changes under the running loop, which may have inlined it.
        for (int round = 0, value = 1; round < 4 * HOT; round++) {
            if (round % HOT == HOT - 1) site.setTarget(MethodHandles.constant(int.class, ++value));
            equal(value, caller.getAsInt());
            equal(value, (int) INVOKER.invokeExact());
        }
        equal(1, bootstraps);

        // JVMS 5.4.3: a site that failed to link fails in the same way ever after, without another attempt.
        IntSupplier refused = callerOf("refused");
        same(IllegalStateException.class, thrown(BootstrapMethodError.class, refused::getAsInt).getCause().getClass());
        thrown(BootstrapMethodError.class, refused::getAsInt);
        equal(2, bootstraps);
    }
}
