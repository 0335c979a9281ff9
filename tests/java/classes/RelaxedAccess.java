package classes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import java.lang.invoke.MethodHandles;
import support.Classes;

// flags: -XX:+RelaxAccessControlCheck

/** With the option, classes that lie together on the class path may use each other's private members; no others may. */
public class RelaxedAccess {
    static Classes.Definition owner(Classes classes) {
        return classes.add(V1_4, ACC_PUBLIC, "classes/Owner", OBJECT).returning(ACC_PRIVATE | ACC_STATIC, "secret", 7);
    }

    static Classes.Definition prying(Classes classes) {
        return classes.add(V1_4, ACC_PUBLIC, "classes/Prying", OBJECT).run("()I", code -> {
            code.visitMethodInsn(INVOKESTATIC, "classes/Owner", "secret", "()I", false);
            code.visitInsn(IRETURN);
        });
    }

    public static void main(String[] arguments) throws Throwable {
        Classes classes = new Classes();
        byte[] owner = owner(classes).writer.toByteArray(), prying = prying(classes).writer.toByteArray();
        thrown(IllegalAccessError.class, () -> classes.run("classes.Prying"));

        MethodHandles.lookup().defineClass(owner);
        equal((Object) 7, MethodHandles.lookup().defineClass(prying).getMethod("run").invoke(null));
    }
}
