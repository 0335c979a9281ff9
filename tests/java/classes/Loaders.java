package classes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import java.util.Arrays;
import support.Classes;

/** JVMS 5.3: a class is its name and its defining loader. */
public class Loaders {
    public static class Sample {
        public static int counter;
    }

    static void namespaces() throws Throwable {
        byte[] bytes = Classes.bytesOf(Sample.class);
        Classes loader = new Classes();
        Class<?> twin = loader.define(Sample.class.getName(), bytes);
        that(twin != Sample.class && !Sample.class.isInstance(twin.getConstructor().newInstance()));
        twin.getField("counter").setInt(null, 5);
        equal(0, Sample.counter);
        same(twin, Class.forName(twin.getName(), false, loader));
        Class<?> array = Class.forName("[[L" + twin.getName() + ";", false, loader);
        same(twin, array.getComponentType().getComponentType());
        same(loader, array.getClassLoader());
        same(null, int[].class.getClassLoader());
        same(ClassLoader.getPlatformClassLoader(), java.sql.Date.class.getClassLoader());

        thrown(LinkageError.class, () -> loader.define(twin.getName(), bytes));
        thrown(NoClassDefFoundError.class, () -> loader.define("Other", bytes));
        thrown(ClassNotFoundException.class, () -> Class.forName("java/lang/Object"));
        thrown(ClassNotFoundException.class, () -> Class.forName("[V"));
    }

    static void malformed() throws Throwable {
        byte[] bytes = Classes.bytesOf(Sample.class);
        for (int length = 0; length <= bytes.length + 1; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            if (length != bytes.length) thrown(ClassFormatError.class, () -> new Classes().define(null, cut));
        }
        bytes[7] = 99;
        thrown(UnsupportedClassVersionError.class, () -> new Classes().define(null, bytes));
    }

    static void hierarchies() {
        Classes classes = new Classes();
        classes.addClass("Hen", "Egg");
        classes.addClass("Egg", "Hen");
        classes.addClass("Orphan", "Absent");
        classes.addClass("ExtendsInterface", "java/lang/Runnable");
        classes.addClass("ImplementsClass", OBJECT, "java/lang/Thread");
        classes.addClass("ExtendsFinal", "java/lang/String");
        classes.addClass("Unpermitted", OBJECT, "java/lang/constant/ConstantDesc");
        classes.add(V11, 0, "a/Secret", OBJECT);
        classes.addClass("b/Intruder", "a/Secret");
        thrown(ClassCircularityError.class, () -> classes.loadClass("Hen"));
        Throwable cause = thrown(NoClassDefFoundError.class, () -> classes.loadClass("Orphan")).getCause();
        same(ClassNotFoundException.class, cause.getClass());
        for (String name : new String[] {"ExtendsInterface", "ImplementsClass", "ExtendsFinal", "Unpermitted"})
            thrown(IncompatibleClassChangeError.class, () -> classes.loadClass(name));
        thrown(IllegalAccessError.class, () -> classes.loadClass("b.Intruder"));
    }

    // JVMS 5.3.4: two loaders that pass a Token between them must mean the same class by it.
    static void constraints() throws Throwable {
        Classes parent = new Classes(), child = new Classes(parent);
        parent.addClass("Token", OBJECT);
        parent.addClass("Provider", OBJECT).run("()LToken;", code -> {
            Classes.construct(code, "Token");
            code.visitInsn(ARETURN);
        });
        child.define("Token", child.addClass("Token", OBJECT).writer.toByteArray());
        child.addClass("Consumer", OBJECT).run("()V", code -> {
            code.visitMethodInsn(INVOKESTATIC, "Provider", "run", "()LToken;", false);
            code.visitInsn(RETURN);
        });
        thrown(LinkageError.class, () -> child.run("Consumer"));
    }

    static void racing() throws Throwable {
        Classes classes = new Classes();
        for (int level = 0; level < 50; level++) classes.addClass("L" + level, level == 0 ? OBJECT : "L" + (level - 1));
        inParallel(4, () -> {
            Class<?> bottom = Class.forName("L49", true, classes);
            that(Class.forName("L0", true, classes).isAssignableFrom(bottom));
        });
    }

    public static void main(String[] arguments) throws Throwable {
        namespaces();
        malformed();
        hierarchies();
        constraints();
        racing();
    }
}
