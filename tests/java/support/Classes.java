package support;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** A loader of classes that a test assembles, for what javac would never write. */
public final class Classes extends ClassLoader implements Opcodes {
    public static final String OBJECT = "java/lang/Object";

    private final Map<String, Definition> definitions = new HashMap<>();

    public Classes() { this(Classes.class.getClassLoader()); }

    public Classes(ClassLoader parent) { super(parent); }

    public static final class Definition {
        public final ClassWriter writer;

        public Definition(int version, int access, String name, String superclass, String... interfaces) {
            writer = new ClassWriter(version >= V1_7 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
            writer.visit(version, access, name, null, superclass, interfaces);
            if ((access & ACC_INTERFACE) != 0) return;
            method(ACC_PUBLIC, "<init>", "()V", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitMethodInsn(INVOKESPECIAL, superclass, "<init>", "()V", false);
                code.visitInsn(RETURN);
            });
        }

        public Definition field(int access, String name, String descriptor) {
            writer.visitField(access, name, descriptor, null, null);
            return this;
        }

        /** The body is null for an abstract or native method. */
        public Definition method(int access, String name, String descriptor, Consumer<MethodVisitor> body) {
            MethodVisitor code = writer.visitMethod(access, name, descriptor, null, null);
            if (body != null) {
                body.accept(code);
                code.visitMaxs(0, 0);
            }
            return this;
        }

        /** Adds {@code int name()}. */
        public Definition returning(int access, String name, int result) {
            return method(access, name, "()I", code -> {
                code.visitLdcInsn(result);
                code.visitInsn(IRETURN);
            });
        }

        /** Adds the static method that {@link Classes#run} calls. */
        public Definition run(String descriptor, Consumer<MethodVisitor> body) {
            return method(ACC_PUBLIC | ACC_STATIC, "run", descriptor, body);
        }
    }

    public Definition add(int version, int access, String name, String superclass, String... interfaces) {
        Definition definition = new Definition(version, access, name, superclass, interfaces);
        definitions.put(name.replace('/', '.'), definition);
        return definition;
    }

    public Definition addClass(String name, String superclass, String... interfaces) {
        return add(V11, ACC_PUBLIC, name, superclass, interfaces);
    }

    public Definition addInterface(String name, String... interfaces) {
        return add(V11, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, OBJECT, interfaces);
    }

    public Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Definition definition = definitions.get(name);
        if (definition == null) throw new ClassNotFoundException(name);
        return define(name, definition.writer.toByteArray());
    }

    /** Calls a class's method "run", and lets what that throws pass. */
    public Object run(String name, Object... arguments) throws Throwable {
        for (Method method : loadClass(name).getDeclaredMethods()) {
            if (!method.getName().equals("run")) continue;
            try {
                return method.invoke(null, arguments);
            } catch (InvocationTargetException wrapper) {
                throw wrapper.getCause();
            }
        }
        throw new NoSuchMethodException(name + ".run");
    }

    /** Emits {@code new name()}. */
    public static void construct(MethodVisitor code, String name) {
        code.visitTypeInsn(NEW, name);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
    }

    public static byte[] bytesOf(Class<?> compiled) throws IOException {
        try (InputStream stream = getSystemResourceAsStream(compiled.getName().replace('.', '/') + ".class")) {
            return stream.readAllBytes();
        }
    }
}
