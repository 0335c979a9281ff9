package compiler;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import support.Classes;

/** Nested locks as Scala's compiler writes them: an outer handler covers the release of the inner lock. */
// flags in optimized: -XX:+PrintCompilation -XX:CompileOnly=Nested.run
// mentions in optimized: full Nested::run:
public class ForeignLocking {
    static void lock(MethodVisitor code, int local, int opcode) {
        code.visitVarInsn(ALOAD, local);
        code.visitInsn(opcode);
    }

    // Divides 12 by its last argument while it holds the other two.
    static void nested(MethodVisitor code) {
        Label outer = new Label(), inner = new Label(), innerEnd = new Label(), outerEnd = new Label();
        Label innerHandler = new Label(), outerHandler = new Label();
        code.visitTryCatchBlock(inner, innerEnd, innerHandler, null);
        code.visitTryCatchBlock(innerHandler, outerHandler, outerHandler, null);
        code.visitTryCatchBlock(outer, outerEnd, outerHandler, null);

        lock(code, 0, MONITORENTER);
        code.visitLabel(outer);
        lock(code, 1, MONITORENTER);
        code.visitLabel(inner);
        code.visitIntInsn(BIPUSH, 12);
        code.visitVarInsn(ILOAD, 2);
        code.visitInsn(IDIV);
        lock(code, 1, MONITOREXIT);
        code.visitLabel(innerEnd);
        lock(code, 0, MONITOREXIT);
        code.visitLabel(outerEnd);
        code.visitInsn(IRETURN);

        code.visitLabel(innerHandler);
        lock(code, 1, MONITOREXIT);
        code.visitInsn(ATHROW);
        code.visitLabel(outerHandler);
        lock(code, 0, MONITOREXIT);
        code.visitInsn(ATHROW);
    }

    public static void main(String[] arguments) throws Throwable {
        Classes classes = new Classes();
        classes.addClass("Nested", Classes.OBJECT)
            .run("(Ljava/lang/Object;Ljava/lang/Object;I)I", ForeignLocking::nested);
        Method run = classes.loadClass("Nested").getMethod("run", Object.class, Object.class, int.class);
        Object first = new Object(), second = new Object();
        hot(() -> {
            equal((Object) 4, run.invoke(null, first, second, 3));
            equal((Object) 6, run.invoke(null, first, first, 2));
            Throwable divided = thrown(InvocationTargetException.class, () -> run.invoke(null, first, second, 0));
            that(divided.getCause() instanceof ArithmeticException);
            Throwable locked = thrown(InvocationTargetException.class, () -> run.invoke(null, first, null, 1));
            that(locked.getCause() instanceof NullPointerException);
            that(!Thread.holdsLock(first) && !Thread.holdsLock(second));
        });
    }
}
