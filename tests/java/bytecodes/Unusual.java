package bytecodes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import java.util.Arrays;
import jdk.internal.org.objectweb.asm.Label;
import support.Classes;

/** Legal bytecode that javac does not write. */
public class Unusual {
    static final Classes classes = new Classes();

    static Classes.Definition old(String name) { return classes.add(V1_4, ACC_PUBLIC, name, Classes.OBJECT); }

    // Pushes the digits 1 to 4, shuffles them, and reads the stack from the top as a decimal number.
    static void shuffle(int opcode, int depthAfter, int expected) throws Throwable {
        old("Shuffle" + opcode).run("()I", code -> {
            for (int digit = 1; digit <= 4; digit++) code.visitIntInsn(BIPUSH, digit);
            code.visitInsn(opcode);
            for (int left = depthAfter; left > 1; left--) {
                code.visitIntInsn(BIPUSH, 10);
                code.visitInsn(IMUL);
                code.visitInsn(IADD);
            }
            code.visitInsn(IRETURN);
        });
        check("Shuffle" + opcode, expected);
    }

    static void check(String name, Object expected, Object... arguments) throws Throwable {
        var method = Arrays.stream(classes.loadClass(name).getDeclaredMethods())
            .filter(candidate -> candidate.getName().equals("run")).findAny().get();
        hot(() -> equal(expected, method.invoke(null, arguments)));
    }

    // Slot 2 holds a reference at one call of the subroutine and an int at the other, and a collection may see either.
    static void subroutine() throws Throwable {
        old("Subroutine").run("(I)I", code -> {
            Label subroutine = new Label();
            code.visitLdcInsn("four");
            code.visitVarInsn(ASTORE, 2);
            code.visitJumpInsn(JSR, subroutine);
            code.visitVarInsn(ALOAD, 2);
            code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
            code.visitVarInsn(ISTORE, 2);
            code.visitJumpInsn(JSR, subroutine);
            code.visitVarInsn(ILOAD, 0);
            code.visitVarInsn(ILOAD, 2);
            code.visitInsn(IADD);
            code.visitInsn(IRETURN);

            code.visitLabel(subroutine);
            code.visitVarInsn(ASTORE, 300);
            code.visitIincInsn(0, 10);
            Classes.construct(code, Classes.OBJECT);
            code.visitInsn(POP);
            code.visitVarInsn(RET, 300);
        });
        check("Subroutine", 25, 1);
    }

    // A loop with two entries, whose sum stays on the operand stack throughout.
    static void irreducible() throws Throwable {
        old("Irreducible").run("(I)I", code -> {
            Label first = new Label(), second = new Label();
            code.visitInsn(ICONST_0);
            code.visitVarInsn(ILOAD, 0);
            code.visitInsn(ICONST_1);
            code.visitInsn(IAND);
            code.visitJumpInsn(IFNE, second);
            code.visitLabel(first);
            code.visitInsn(ICONST_2);
            code.visitInsn(IADD);
            code.visitLabel(second);
            code.visitInsn(ICONST_1);
            code.visitInsn(IADD);
            code.visitIincInsn(0, -1);
            code.visitVarInsn(ILOAD, 0);
            code.visitJumpInsn(IFGT, first);
            code.visitInsn(IRETURN);
        });
        equal(300_000, classes.run("Irreducible", 100_000));
        check("Irreducible", 12, 4);
        check("Irreducible", 13, 5);
    }

    // JVMS 6.5: ireturn and putstatic narrow an int to the declared type.
    static void narrowing() throws Throwable {
        old("Narrowing").field(ACC_STATIC, "flag", "Z")
            .method(ACC_STATIC, "small", "()B", code -> {
                code.visitLdcInsn(0x1FF);
                code.visitInsn(IRETURN);
            }).run("()I", code -> {
                code.visitInsn(ICONST_2);
                code.visitFieldInsn(PUTSTATIC, "Narrowing", "flag", "Z");
                code.visitFieldInsn(GETSTATIC, "Narrowing", "flag", "Z");
                code.visitMethodInsn(INVOKESTATIC, "Narrowing", "small", "()B", false);
                code.visitInsn(IADD);
                code.visitInsn(IRETURN);
            });
        check("Narrowing", -1);
    }

    static void unbalancedLocks() {
        for (int opcode : new int[] {MONITORENTER, MONITOREXIT}) {
            old("Unbalanced" + opcode).run("(Ljava/lang/Object;)V", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitInsn(opcode);
                code.visitInsn(RETURN);
            });
            thrown(IllegalMonitorStateException.class, () -> classes.run("Unbalanced" + opcode, new Object()));
        }
    }

    public static void main(String[] arguments) throws Throwable {
        shuffle(SWAP, 4, 3421);
        shuffle(POP2, 2, 21);
        shuffle(DUP_X1, 5, 43421);
        shuffle(DUP_X2, 5, 43241);
        shuffle(DUP2, 6, 434321);
        shuffle(DUP2_X1, 6, 432431);
        shuffle(DUP2_X2, 6, 432143);
        subroutine();
        irreducible();
        narrowing();
        unbalancedLocks();
    }
}
