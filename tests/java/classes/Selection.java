package classes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import support.Classes;

/** JVMS 5.4.5 and 5.4.6: which method a call selects among classes that no compiler saw together. */
public class Selection {
    static final int ABSTRACT = ACC_PUBLIC | ACC_ABSTRACT;

    static void addCaller(Classes classes, int opcode, String referenced) {
        classes.addClass("Caller", OBJECT).run("(Ljava/lang/Object;)I", code -> {
            code.visitVarInsn(ALOAD, 0);
            if (opcode == INVOKEVIRTUAL) code.visitTypeInsn(CHECKCAST, referenced);
            code.visitMethodInsn(opcode, referenced, "value", "()I", opcode == INVOKEINTERFACE);
            code.visitInsn(IRETURN);
        });
    }

    static Object call(Classes classes, String receiver) throws Throwable {
        return classes.run("Caller", classes.loadClass(receiver).getConstructor().newInstance());
    }

    // The receiver has the method, and implements the interface that declares it, but not the one that is named.
    static void referencedInterface() throws Throwable {
        Classes classes = new Classes();
        classes.addInterface("Base").method(ABSTRACT, "value", "()I", null);
        classes.addInterface("Derived", "Base");
        classes.addClass("Full", OBJECT, "Derived").returning(ACC_PUBLIC, "value", 1);
        classes.addClass("Half", OBJECT, "Base").returning(ACC_PUBLIC, "value", 2);
        addCaller(classes, INVOKEINTERFACE, "Derived");
        Object full = classes.loadClass("Full").getConstructor().newInstance();
        thrown(IncompatibleClassChangeError.class, () -> call(classes, "Half"));
        hot(() -> equal(1, classes.run("Caller", full)));
        thrown(IncompatibleClassChangeError.class, () -> call(classes, "Half"));
    }

    // The verifier takes any object for an interface, so the call itself must turn a stranger away.
    static void specialCallInInterface() throws Throwable {
        Classes classes = new Classes();
        classes.addInterface("Owner").returning(ACC_PRIVATE, "value", 1).run("(Ljava/lang/Object;)I", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, "Owner", "value", "()I", true);
            code.visitInsn(IRETURN);
        });
        classes.addClass("Member", OBJECT, "Owner");
        Object member = classes.loadClass("Member").getConstructor().newInstance();
        thrown(IllegalAccessError.class, () -> classes.run("Owner", "a stranger"));
        hot(() -> equal(1, classes.run("Owner", member)));
        thrown(IllegalAccessError.class, () -> classes.run("Owner", "a stranger"));
    }

    static void overridingPastPackagePrivate(int version, int expected) throws Throwable {
        Classes classes = new Classes();
        classes.addClass("near/Top", OBJECT).returning(ACC_PUBLIC, "value", 1);
        classes.addClass("near/Middle", "near/Top").returning(0, "value", 2);
        classes.add(version, ACC_PUBLIC, "far/Bottom", "near/Middle").returning(ACC_PUBLIC, "value", 3);
        addCaller(classes, INVOKEVIRTUAL, "near/Top");
        equal((Object) expected, call(classes, "far.Bottom"));
    }

    static void failures() {
        Classes classes = new Classes();
        classes.addInterface("Left").returning(ACC_PUBLIC, "value", 1);
        classes.addInterface("Right").returning(ACC_PUBLIC, "value", 2);
        classes.addInterface("Undone", "Left").method(ABSTRACT, "value", "()I", null);
        classes.addClass("Torn", OBJECT, "Left", "Right");
        classes.addClass("Lacking", OBJECT, "Undone");
        addCaller(classes, INVOKEINTERFACE, "Left");
        thrown(AbstractMethodError.class, () -> call(classes, "Lacking"));
        try {
            call(classes, "Torn");
            fail("one of two default methods was selected");
        } catch (Throwable thrown) {
            that(thrown instanceof IncompatibleClassChangeError);
        }
    }

    public static void main(String[] arguments) throws Throwable {
        referencedInterface();
        specialCallInInterface();
        overridingPastPackagePrivate(V1_6, 2);
        overridingPastPackagePrivate(V1_7, 3);
        failures();
    }
}
