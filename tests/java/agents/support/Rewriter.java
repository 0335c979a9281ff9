package agents.support;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import com.sun.tools.attach.VirtualMachine;
import java.lang.instrument.*;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.concurrent.Semaphore;
import java.util.function.*;
import java.util.jar.*;
import jdk.internal.org.objectweb.asm.*;

/** A Java agent, and the program that checks it. The first argument says how the agent gets in. */
public class Rewriter {
    static Instrumentation instrumentation;

    public static void premain(String arguments, Instrumentation given) {
        equal("a=b", arguments);
        instrumentation = given;
    }

    public static void agentmain(String arguments, Instrumentation given) { premain(arguments, given); }

    record Transformer(String name, UnaryOperator<byte[]> change) implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
            return this.name == null || this.name.equals(name) ? change.apply(bytes) : null;
        }
    }

    // The constant pool is made anew, so that old code would misread it.
    static byte[] rewrite(byte[] bytes, UnaryOperator<ClassVisitor> filter) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.newUTF8("first");
        new ClassReader(bytes).accept(filter.apply(writer), 0);
        return writer.toByteArray();
    }

    static UnaryOperator<byte[]> inMethod(String wanted, UnaryOperator<MethodVisitor> filter) {
        return bytes -> rewrite(bytes, next -> new ClassVisitor(ASM8, next) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
                return (name + descriptor).startsWith(wanted) ? filter.apply(method) : method;
            }
        });
    }

    static UnaryOperator<byte[]> adding(String method, int amount) {
        return inMethod(method, next -> new MethodVisitor(ASM8, next) {
            @Override
            public void visitInsn(int opcode) {
                if (opcode == IRETURN) {
                    super.visitLdcInsn(amount);
                    super.visitInsn(IADD);
                }
                super.visitInsn(opcode);
            }

            @Override
            public void visitLineNumber(int line, Label start) { super.visitLineNumber(line + 1000, start); }
        });
    }

    static String nameOf(Class<?> type) { return type.getName().replace('.', '/'); }

    // Without the transformer, the next retransformation restores the class.
    static void retransform(Class<?> type, UnaryOperator<byte[]> change) {
        Transformer transformer = new Transformer(nameOf(type), change);
        instrumentation.addTransformer(transformer, true);
        try {
            instrumentation.retransformClasses(type);
        } catch (UnmodifiableClassException exception) {
            throw new AssertionError(exception);
        } finally {
            instrumentation.removeTransformer(transformer);
        }
    }

    static final class Target {
        int value = 5;

        int value() { return value; }

        static int pausing(Runnable pause, boolean isLast) {
            pause.run();
            if (!isLast) return 0;
            // None of this has been resolved, in either version.
            IntSupplier lambda = () -> new StringBuilder("four").length();
            return lambda.getAsInt() + new Target().value + ("" + isLast).length();
        }

        static int failing(Object object) { return object.hashCode(); }
    }

    static void warm(int expected, IntSupplier action) {
        for (int round = 0; round < 3000; round++) equal(expected, action.getAsInt());
    }

    static void hotMethods() {
        Target target = new Target();
        IntSupplier caller = () -> target.value() + 1;
        warm(6, caller);
        retransform(Target.class, adding("value", 100));
        warm(106, caller);
        retransform(Target.class, bytes -> null);
        warm(6, caller);
    }

    static void bootClasses() {
        BitSet bits = new BitSet();
        IntSupplier plain = bits::cardinality, intrinsic = () -> Integer.reverseBytes(0);
        warm(0, plain);
        warm(0, intrinsic);
        retransform(BitSet.class, adding("cardinality", 7));
        retransform(Integer.class, adding("reverseBytes", 9));
        warm(7, plain);
        warm(9, intrinsic);
        retransform(BitSet.class, bytes -> null);
        retransform(Integer.class, bytes -> null);
    }

    static Runnable duringPause = () -> {};

    static void oldFrames() {
        Runnable pause = () -> duringPause.run();
        warm(0, () -> Target.pausing(pause, false));
        duringPause = () -> {
            retransform(Target.class, adding("pausing", 1000));
            System.gc();
        };
        equal(13, Target.pausing(pause, true));
        duringPause = () -> {};
        equal(1013, Target.pausing(pause, true));
    }

    static void oldTraces() {
        NullPointerException exception = thrown(NullPointerException.class, () -> Target.failing(null));
        retransform(Target.class, adding("failing", 1));
        that(exception.getStackTrace()[0].getLineNumber() < 1000);
        that(exception.getMessage().contains("hashCode"));
        that(thrown(NullPointerException.class, () -> Target.failing(null)).getStackTrace()[0].getLineNumber() > 1000);
    }

    static final class Resolving {
        static int run() { return Trigger.VALUE + "text".length(); }
    }

    static final class Trigger {
        static final int VALUE = Integer.parseInt("3");
    }

    // The class is redefined in the middle of resolving one of its constants.
    static void duringResolution() {
        Transformer trigger = new Transformer(nameOf(Rewriter.class) + "$Trigger", bytes -> {
            Thread other = start(() -> retransform(Resolving.class, adding("run", 50)));
            while (other.isAlive()) Thread.yield();
            return null;
        });
        instrumentation.addTransformer(trigger);
        equal(7, Resolving.run());
        equal(57, Resolving.run());
        instrumentation.removeTransformer(trigger);
    }

    static final class Late {
        static int one() { return 1; }
    }

    static void atLoading() {
        Transformer transformer = new Transformer(nameOf(Rewriter.class) + "$Late", adding("one", 1));
        instrumentation.addTransformer(transformer, true);
        equal(2, Late.one());
        instrumentation.removeTransformer(transformer);
        retransform(Late.class, bytes -> null);
        equal(1, Late.one());
    }

    record Pair<T>(T first) {}

    static void refusals() {
        thrown(UnsupportedOperationException.class, () -> retransform(Pair.class, bytes -> rewrite(bytes, next -> new ClassVisitor(ASM8, next) {
            @Override
            public RecordComponentVisitor visitRecordComponent(String name, String descriptor, String signature) {
                return super.visitRecordComponent(name, descriptor, "TX;");
            }
        })));
        thrown(UnsupportedOperationException.class, () -> retransform(Late.class, bytes -> rewrite(bytes, next -> {
            next.visitField(ACC_STATIC, "added", "I", null, null);
            return next;
        })));
        thrown(UnsupportedOperationException.class, () -> retransform(Late.class, bytes -> rewrite(bytes, next -> {
            next.visitMethod(ACC_NATIVE, "added", "()V", null, null);
            return next;
        })));
        thrown(VerifyError.class, () -> retransform(Late.class, inMethod("one", next -> new MethodVisitor(ASM8, next) {
            @Override
            public void visitInsn(int opcode) { super.visitInsn(opcode == ICONST_1 ? ACONST_NULL : opcode); }
        })));
        thrown(ClassFormatError.class, () -> retransform(Late.class, bytes -> Arrays.copyOf(bytes, bytes.length - 1)));
        equal(1, Late.one());
    }

    // Every class can be written out and read back, while other threads use it.
    static void everyClass() throws Exception {
        Class<?>[] classes = Arrays.stream(instrumentation.getAllLoadedClasses())
                .filter(instrumentation::isModifiableClass).toArray(Class<?>[]::new);
        that(classes.length > 400);
        Semaphore done = new Semaphore(0);
        Thread busy = start(() -> {
            while (!done.tryAcquire()) equal("[1, 2]", new TreeSet<>(List.of(2, 1)).toString());
        });
        Transformer copier = new Transformer(null, byte[]::clone);
        instrumentation.addTransformer(copier, true);
        instrumentation.retransformClasses(classes);
        instrumentation.removeTransformer(copier);
        done.release();
        busy.join();
    }

    record Faithful<T>(T first) {
        static final int CONSTANT = 1;

        Supplier<T> get(List<T> others) throws Exception { return others.isEmpty() ? () -> first : null; }
    }

    static void sameBytes() throws Exception {
        List<byte[]> seen = new ArrayList<>();
        retransform(Faithful.class, bytes -> seen.add(bytes) ? null : bytes);
        that(Arrays.equals(ClassLoader.getSystemResourceAsStream(nameOf(Faithful.class) + ".class").readAllBytes(), seen.get(0)));
    }

    static long metaspaceUsed() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace"))
                .mapToLong(pool -> pool.getUsage().getUsed()).sum();
    }

    // A class that comes out as it was gets no new version.
    static void withoutChange() {
        long before = metaspaceUsed();
        for (int round = 0; round < 20; round++) {
            retransform(String.class, bytes -> null);
            retransform(Character.class, byte[]::clone);
        }
        that(metaspaceUsed() - before < 500_000);
    }

    static String makeJar() throws Exception {
        Manifest manifest = new Manifest();
        Map.of("Manifest-Version", "1.0", "Premain-Class", Rewriter.class.getName(), "Agent-Class", Rewriter.class.getName(),
                "Can-Retransform-Classes", "true").forEach(manifest.getMainAttributes()::putValue);
        Path jar = Path.of("agent.jar").toAbsolutePath();
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar.toString();
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("jar")) {
            makeJar();
            return;
        }
        if (arguments[0].equals("attached")) {
            Target target = new Target();
            warm(5, target::value);
            VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
            self.loadAgent(makeJar(), "a=b");
            self.detach();
        }
        hotMethods();
        bootClasses();
        oldFrames();
        oldTraces();
        duringResolution();
        atLoading();
        refusals();
        sameBytes();
        withoutChange();
        everyClass();
        hotMethods();
    }
}
