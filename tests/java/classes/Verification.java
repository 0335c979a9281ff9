package classes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import support.Classes;

/** Both verifiers, that for stack maps and that for old classes, refuse what would break the VM. */
public class Verification {
    static void refused(String descriptor, Consumer<MethodVisitor> body) {
        for (int version : new int[] {V1_5, V11}) {
            Classes classes = new Classes();
            classes.add(version, ACC_PUBLIC, "Bad", Classes.OBJECT).run(descriptor, body);
            thrown(VerifyError.class, () -> Class.forName("Bad", true, classes));
        }
    }

    static void refused(String descriptor, int... opcodes) {
        refused(descriptor, code -> {
            for (int opcode : opcodes) code.visitInsn(opcode);
        });
    }

    public static void main(String[] arguments) {
        refused("()Ljava/lang/Object;", ICONST_1, ARETURN);
        refused("()I", ACONST_NULL, IRETURN);
        refused("()I", RETURN);
        refused("()I", LCONST_1, POP, IRETURN);
        refused("()V", ICONST_1, FCONST_1, IADD, RETURN);
        refused("()V", NOP);
        refused("(Ljava/lang/Object;)Ljava/lang/String;", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(ARETURN);
        });
        refused("([I)J", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(ICONST_0);
            code.visitInsn(LALOAD);
            code.visitInsn(LRETURN);
        });
        refused("()Ljava/lang/Object;", code -> {
            code.visitTypeInsn(NEW, Classes.OBJECT);
            code.visitInsn(ARETURN);
        });
        refused("()V", code -> {
            code.visitLdcInsn("not throwable");
            code.visitInsn(ATHROW);
        });
    }
}
