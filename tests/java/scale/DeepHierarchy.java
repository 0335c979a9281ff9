package scale;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import java.util.function.IntSupplier;
import support.Classes;

/** The argument is the depth. Each class adds a field, a method and an interface that extends the last one. */
// skip in gc-stress: too slow
public class DeepHierarchy {
    static Classes define(int depth) {
        Classes classes = new Classes();
        for (int level = 0; level < depth; level++) {
            classes.addInterface("I" + level, level == 0 ? "java/util/function/IntSupplier" : "I" + (level - 1))
                .returning(ACC_PUBLIC, "getAsInt", level);
            classes.addClass("C" + level, level == 0 ? Classes.OBJECT : "C" + (level - 1), "I" + level)
                .field(ACC_PUBLIC, "field" + level, "Ljava/lang/Object;")
                .returning(ACC_PUBLIC, "method" + level, level);
        }
        return classes;
    }

    /** Two interfaces on each level extend both of the level above, so there are too many paths to walk them all. */
    static void climbLadder() throws Throwable {
        Classes classes = new Classes();
        String[] rung = {};
        for (int level = 0; level < 60; level++) {
            String[] next = {"Left" + level, "Right" + level};
            for (String name : next) classes.addInterface(name, rung).returning(ACC_PUBLIC, "in" + name, level);
            rung = next;
        }
        classes.addClass("Foot", Classes.OBJECT, rung).run("()I", code -> {
            Classes.construct(code, "Foot");
            code.visitMethodInsn(INVOKEVIRTUAL, "Foot", "inRight0", "()I", false);
            code.visitInsn(IRETURN);
        });
        classes.addClass("Field", "Foot").run("()I", code -> {
            code.visitFieldInsn(GETSTATIC, "Field", "absent", "I");
            code.visitInsn(IRETURN);
        });
        equal(0, classes.run("Foot"));
        thrown(NoSuchFieldError.class, () -> classes.run("Field"));
    }

    public static void main(String[] arguments) throws Throwable {
        int depth = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
        climbLadder();
        Classes classes = define(depth);
        for (int level = 0; level < depth; level++) Class.forName("C" + level, true, classes);

        Class<?> root = classes.loadClass("C0"), middle = classes.loadClass("I" + depth / 2);
        IntSupplier leaf = (IntSupplier) classes.loadClass("C" + (depth - 1)).getConstructor().newInstance();
        Object top = root.getConstructor().newInstance();
        hot(() -> {
            equal(depth - 1, leaf.getAsInt());
            that(root.isInstance(leaf) && middle.isInstance(leaf) && !middle.isInstance(top));
        });
        root.getField("field0").set(leaf, top);
        System.gc();
        same(top, root.getField("field0").get(leaf));
        equal(0, root.getMethod("method0").invoke(leaf));

        if (depth < 500) return;  // The smallest stack has room for that.
        // From the bottom up, loading recurses through the loader. Too small a stack is an error, not a crash.
        Thread diver = new Thread(null, () -> thrown(StackOverflowError.class,
            () -> define(depth).loadClass("C" + (depth - 1))), "diver", 128 << 10);
        diver.start();
        diver.join();
    }
}
