package scale;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import support.Classes;

/** The argument is the size of each method in bytes. Every piece of one adds 1 to local 1, in its own way. */
// skip in compiled: too slow
// skip in deoptimizing: too slow
// skip in gc-stress: too slow
public class HugeMethods {
    static int size = 65_500;

    static void check(int pieceSize, ObjIntConsumer<MethodVisitor> piece) throws Throwable {
        int count = size / pieceSize;
        Classes classes = new Classes();
        // An old version spares the assembler the stack maps, which would take it longer than all the rest.
        classes.add(V1_5, ACC_PUBLIC, "Huge", Classes.OBJECT, "java/util/function/IntUnaryOperator")
            .method(ACC_PUBLIC, "applyAsInt", "(I)I", code -> {
                for (int index = 0; index < count; index++) piece.accept(code, index);
                code.visitVarInsn(ILOAD, 1);
                code.visitInsn(IRETURN);
            });
        IntUnaryOperator huge = (IntUnaryOperator) classes.loadClass("Huge").getConstructor().newInstance();
        for (int round = 0; round < 300; round++) equal(round + count, huge.applyAsInt(round));
    }

    static void arithmetic(MethodVisitor code, int index) {
        code.visitVarInsn(ILOAD, 1);
        code.visitInsn(ICONST_1);
        code.visitInsn(IADD);
        code.visitVarInsn(ISTORE, 1);
    }

    static void branch(MethodVisitor code, int index) {
        Label skip = new Label();
        code.visitVarInsn(ILOAD, 1);
        code.visitJumpInsn(IFLT, skip);
        code.visitIincInsn(1, 1);
        code.visitLabel(skip);
    }

    static void guardedCall(MethodVisitor code, int index) {
        Label start = new Label(), handler = new Label(), after = new Label();
        code.visitTryCatchBlock(start, handler, handler, "java/lang/ArithmeticException");
        code.visitLabel(start);
        code.visitVarInsn(ILOAD, 1);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Math", "incrementExact", "(I)I", false);
        code.visitVarInsn(ISTORE, 1);
        code.visitJumpInsn(GOTO, after);
        code.visitLabel(handler);
        code.visitInsn(ATHROW);
        code.visitLabel(after);
    }

    static void loop(MethodVisitor code, int index) {
        Label head = new Label();
        code.visitInsn(ICONST_2);
        code.visitVarInsn(ISTORE, 2);
        code.visitLabel(head);
        code.visitIincInsn(2, -1);
        code.visitVarInsn(ILOAD, 2);
        code.visitJumpInsn(IFGT, head);
        code.visitIincInsn(1, 1);
    }

    static void newLocal(MethodVisitor code, int index) {
        code.visitVarInsn(ILOAD, 1);
        code.visitVarInsn(ISTORE, 256 + index);
        code.visitIincInsn(256 + index, 1);
        code.visitVarInsn(ILOAD, 256 + index);
        code.visitVarInsn(ISTORE, 1);
    }

    /** Blocks and locals both grow, so anything that keeps each local for each block is quadratic. */
    static void newLocalAndBranch(MethodVisitor code, int index) {
        newLocal(code, index);
        code.visitIincInsn(1, -1);
        branch(code, index);
    }

    public static void main(String[] arguments) throws Throwable {
        if (arguments.length > 0) size = Integer.parseInt(arguments[0]);
        check(4, HugeMethods::arithmetic);
        check(7, HugeMethods::branch);
        check(9, HugeMethods::guardedCall);
        check(12, HugeMethods::loop);
        check(16, HugeMethods::newLocal);
        check(26, HugeMethods::newLocalAndBranch);
    }
}
