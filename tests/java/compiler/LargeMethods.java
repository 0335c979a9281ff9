package compiler;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import support.Classes;

/** Large methods are compiled, and one that would take over 32 MB is abandoned and still runs. */
public class LargeMethods {
    static final int LOCALS = 100, COUNTER = LOCALS;

    // Keeps all its locals alive through so many loops, each of which adds 2 to one of them.
    static void loops(MethodVisitor code, int count) {
        for (int local = 1; local < LOCALS; local++) {
            code.visitVarInsn(ILOAD, 0);
            code.visitVarInsn(ISTORE, local);
        }
        for (int loop = 0; loop < count; loop++) {
            Label start = new Label(), end = new Label();
            code.visitInsn(ICONST_2);
            code.visitVarInsn(ISTORE, COUNTER);
            code.visitLabel(start);
            code.visitVarInsn(ILOAD, COUNTER);
            code.visitJumpInsn(IFLE, end);
            code.visitIincInsn(loop % LOCALS, 1);
            code.visitIincInsn(COUNTER, -1);
            code.visitJumpInsn(GOTO, start);
            code.visitLabel(end);
        }
        code.visitInsn(ICONST_0);
        for (int local = 0; local < LOCALS; local++) {
            code.visitVarInsn(ILOAD, local);
            code.visitInsn(IADD);
        }
        code.visitInsn(IRETURN);
    }

    static void runLoops(int count) throws Throwable {
        Classes classes = new Classes();
        classes.addClass("Loops" + count, Classes.OBJECT).run("(I)I", code -> loops(code, count));
        for (int round = 0; round < 300; round++) equal(round * LOCALS + 2 * count, (int) classes.run("Loops" + count, round));
    }

    public static void main(String[] arguments) throws Throwable {
        if (arguments.length > 0) {
            for (int count : new int[] {1000, 1900, 3500}) runLoops(count);
            return;
        }
        Process process = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-cp",
            System.getProperty("java.class.path"), "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED",
            "-Xbatch", "-XX:QuickThreshold=10", "-XX:FullThreshold=100", "-XX:-UseOnStackReplacement",
            "-XX:CompileOnly=Loops*", "-XX:+PrintCompilation", "-XX:+CITime", "compiler.LargeMethods", "child")
            .redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes());
        if (process.waitFor() != 0 || !output.contains("full Loops1000::run:") || !output.contains("full Loops1900::run:")
            || !output.contains("Loops3500::run skipped: the method is too large"))
            fail(output);
        that(Integer.parseInt(output.replaceAll("(?s).*most working memory: (\\d+) KB.*", "$1")) <= 32 * 1024);
    }
}
