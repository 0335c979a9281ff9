package scale;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;
import support.Classes;

/** The argument is the number of classes. They share a superclass, an interface and a call site. */
// skip in interpreted: too slow
// skip in compiled: too slow
// skip in optimized: too slow
// skip in deoptimizing: too slow
// skip in gc-stress: too slow
public class ManyClasses {
    static WeakReference<Classes> loadAndCall(int count) throws Throwable {
        Classes classes = new Classes();
        long sum = 0;
        for (int index = 0; index < count; index++) {
            String name = "p" + index % 100 + "/C" + index;
            byte[] bytes = new Classes.Definition(V11, ACC_PUBLIC, name, Classes.OBJECT, "java/util/function/IntSupplier")
                .field(ACC_STATIC, "cache", "Ljava/lang/Object;")
                .returning(ACC_PUBLIC, "getAsInt", index).writer.toByteArray();
            sum += ((IntSupplier) classes.define(name.replace('/', '.'), bytes).getConstructor().newInstance()).getAsInt();
        }
        equal((long) count * (count - 1) / 2, sum);
        return new WeakReference<>(classes);
    }

    public static void main(String[] arguments) throws Throwable {
        WeakReference<Classes> loader = loadAndCall(arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100_000);
        collectUntil(() -> loader.refersTo(null));
    }
}
