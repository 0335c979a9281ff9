package classes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import support.Classes;

/** JVMS 5.4.3 to 5.4.6: resolution, access and selection, between classes that do not agree. */
public class Linkage {
    static final Classes classes = new Classes();
    static int callerCount;

    // The caller runs the instructions only if its argument is true, and returns the int that they leave.
    static String caller(Consumer<MethodVisitor> instructions) {
        String name = "Caller" + callerCount++;
        classes.addClass("a/" + name, OBJECT).run("(Z)I", code -> {
            Label skip = new Label();
            code.visitVarInsn(ILOAD, 0);
            code.visitJumpInsn(IFEQ, skip);
            instructions.accept(code);
            code.visitInsn(IRETURN);
            code.visitLabel(skip);
            code.visitInsn(ICONST_0);
            code.visitInsn(IRETURN);
        });
        return "a." + name;
    }

    // An error comes only when its instruction is reached, and then each time.
    static void fails(Class<? extends Throwable> error, Consumer<MethodVisitor> instructions) throws Throwable {
        String caller = caller(instructions);
        for (int round = 0; round < 300; round++) equal(0, classes.run(caller, false));
        for (int round = 0; round < 50; round++) thrown(error, () -> classes.run(caller, true));
    }

    static void returns(int expected, Consumer<MethodVisitor> instructions) throws Throwable {
        String caller = caller(instructions);
        for (int round = 0; round < 300; round++) equal(expected, classes.run(caller, true));
    }

    static Consumer<MethodVisitor> call(String receiver, int opcode, String owner, String name) {
        return code -> {
            if (receiver != null) Classes.construct(code, receiver);
            code.visitMethodInsn(opcode, owner, name, "()I", opcode == INVOKEINTERFACE);
        };
    }

    static Consumer<MethodVisitor> getStatic(String name) {
        return code -> code.visitFieldInsn(GETSTATIC, "b/Target", name, "I");
    }

    static void resolution() throws Throwable {
        classes.add(V11, 0, "b/Secret", OBJECT).returning(ACC_PUBLIC | ACC_STATIC, "shared", 1);
        classes.add(V11, ACC_PUBLIC | ACC_ABSTRACT, "b/Abstract", OBJECT);
        classes.addClass("b/Target", OBJECT)
            .field(ACC_PUBLIC, "own", "I")
            .field(ACC_PRIVATE | ACC_STATIC, "hidden", "I")
            .field(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "constant", "I")
            .returning(ACC_PUBLIC, "own", 1)
            .returning(ACC_PUBLIC | ACC_STATIC, "shared", 2)
            .returning(ACC_PROTECTED | ACC_STATIC, "guarded", 3)
            .method(ACC_PUBLIC | ACC_STATIC | ACC_NATIVE, "unbound", "()I", null);

        fails(NoClassDefFoundError.class, call(null, INVOKESTATIC, "Absent", "shared"));
        fails(NoSuchMethodError.class, call(null, INVOKESTATIC, "b/Target", "absent"));
        fails(NoSuchFieldError.class, getStatic("absent"));
        fails(IncompatibleClassChangeError.class, getStatic("own"));
        fails(IncompatibleClassChangeError.class, call(null, INVOKESTATIC, "b/Target", "own"));
        fails(IncompatibleClassChangeError.class, call("b/Target", INVOKEVIRTUAL, "b/Target", "shared"));
        fails(IncompatibleClassChangeError.class, call("b/Target", INVOKEINTERFACE, "b/Target", "own"));
        fails(IllegalAccessError.class, getStatic("hidden"));
        fails(IllegalAccessError.class, call(null, INVOKESTATIC, "b/Target", "guarded"));
        fails(IllegalAccessError.class, call(null, INVOKESTATIC, "b/Secret", "shared"));
        fails(IllegalAccessError.class, call(null, INVOKESTATIC, "jdk/internal/vm/VMSupport", "any"));
        fails(IllegalAccessError.class, code -> {
            code.visitInsn(ICONST_1);
            code.visitInsn(DUP);
            code.visitFieldInsn(PUTSTATIC, "b/Target", "constant", "I");
        });
        fails(InstantiationError.class, call("b/Abstract", INVOKEVIRTUAL, OBJECT, "hashCode"));
        fails(UnsatisfiedLinkError.class, call(null, INVOKESTATIC, "b/Target", "unbound"));
    }

    static void interfaceSelection() throws Throwable {
        classes.addInterface("Left").returning(ACC_PUBLIC, "side", 1);
        classes.addInterface("Right").returning(ACC_PUBLIC, "side", 2);
        classes.addInterface("Nearer", "Left").returning(ACC_PUBLIC, "side", 3);
        classes.addInterface("Withdrawn", "Left").method(ACC_PUBLIC | ACC_ABSTRACT, "side", "()I", null);
        classes.addClass("Torn", OBJECT, "Left", "Right");
        classes.addClass("Near", OBJECT, "Left", "Nearer");
        classes.addClass("Lacking", OBJECT, "Withdrawn");
        classes.addClass("Shy", OBJECT, "Left").returning(0, "side", 4);

        returns(3, call("Near", INVOKEINTERFACE, "Left", "side"));
        returns(3, call("Near", INVOKEVIRTUAL, "Near", "side"));
        fails(IncompatibleClassChangeError.class, call("Torn", INVOKEVIRTUAL, "Torn", "side"));
        fails(IncompatibleClassChangeError.class, call("Near", INVOKEINTERFACE, "Right", "side"));
        fails(AbstractMethodError.class, call("Lacking", INVOKEINTERFACE, "Left", "side"));
        fails(IllegalAccessError.class, call("Shy", INVOKEINTERFACE, "Left", "side"));
    }

    // JVMS 5.4.5: a package-private method is overridden from its package, or through a method that is.
    static void overriding() throws Throwable {
        classes.addClass("a/Top", OBJECT).returning(0, "local", 1);
        classes.addClass("b/Stranger", "a/Top").returning(ACC_PUBLIC, "local", 2);
        classes.addClass("a/Returned", "b/Stranger").returning(ACC_PUBLIC, "local", 3);
        classes.addClass("b/Indirect", "a/Returned").returning(ACC_PUBLIC, "local", 4);
        returns(1, call("b/Stranger", INVOKEVIRTUAL, "a/Top", "local"));
        returns(3, call("a/Returned", INVOKEVIRTUAL, "a/Top", "local"));
        returns(3, call("a/Returned", INVOKEVIRTUAL, "b/Stranger", "local"));
        returns(4, call("b/Indirect", INVOKEVIRTUAL, "a/Top", "local"));
    }

    public static void main(String[] arguments) throws Throwable {
        resolution();
        interfaceSelection();
        overriding();
    }
}
