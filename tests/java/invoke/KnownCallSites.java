package invoke;

import static java.lang.invoke.MethodType.methodType;
import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Type;
import support.Classes;

/** The call sites that the VM links itself behave as those that the library's bootstrap methods make. */
// flags in gc-stress: -XX:CollectEvery=20011
public class KnownCallSites {
    static final String LOOKUP = "Ljava/lang/invoke/MethodHandles$Lookup;";
    static final Handle METAFACTORY = new Handle(H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
        methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class, MethodType.class,
            MethodHandle.class, MethodType.class).descriptorString(), false);
    static final Handle CONCATENATE = new Handle(H_INVOKESTATIC, "java/lang/invoke/StringConcatFactory",
        "makeConcatWithConstants", methodType(CallSite.class, MethodHandles.Lookup.class, String.class,
            MethodType.class, String.class, Object[].class).descriptorString(), false);
    static final Class<?>[] TYPES = {boolean.class, char.class, short.class, int.class, long.class, float.class,
        Character.class, Integer.class, Long.class, Number.class, Object.class, String.class};
    static final Object[] VALUES = {true, 'x', (short) -3, 70000, 1L << 40, 2.5f, 'y', 8, 9L, 1.5, 5, "text"};
    static final List<String> events = new ArrayList<>();

    static String outcome(Callable<Object> action) {
        try {
            Object result = action.call();
            return result + " " + (result == null ? "" : result.getClass());
        } catch (Exception | Error thrown) {
            Throwable cause = thrown;
            while (cause.getCause() != null) cause = cause.getCause();
            return cause.getClass().getName();
        }
    }

    static Object run(Classes classes, String name, Object... arguments) throws Exception {
        try {
            return classes.run(name, arguments);
        } catch (Throwable thrown) {
            throw new Exception(thrown);
        }
    }

    static Object callOnly(Object lambda, Object argument) throws Exception {
        return lambda.getClass().getInterfaces()[0].getMethods()[0].invoke(lambda, argument);
    }

    /** Links an identity function of one type as an interface method of another, in both ways. */
    static void compareConversions(int erased, int dynamic, int implementation) throws Throwable {
        MethodType[] types = new MethodType[3];
        int[] indices = {erased, dynamic, implementation};
        for (int index = 0; index < 3; index++) types[index] = methodType(TYPES[indices[index]], TYPES[indices[index]]);
        Classes classes = new Classes();
        classes.addInterface("Function").method(ACC_PUBLIC | ACC_ABSTRACT, "apply", types[0].descriptorString(), null);
        Type identityType = Type.getType(TYPES[implementation]);
        classes.addClass("Host", Classes.OBJECT)
            .method(ACC_PRIVATE | ACC_STATIC, "identity", types[2].descriptorString(), code -> {
                code.visitVarInsn(identityType.getOpcode(ILOAD), 0);
                code.visitInsn(identityType.getOpcode(IRETURN));
            })
            .method(ACC_PUBLIC | ACC_STATIC, "lookup", "()" + LOOKUP, code -> {
                code.visitMethodInsn(INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup", "()" + LOOKUP, false);
                code.visitInsn(ARETURN);
            })
            .run("()Ljava/lang/Object;", code -> {
                code.visitInvokeDynamicInsn("apply", "()LFunction;", METAFACTORY,
                    Type.getType(types[0].descriptorString()),
                    new Handle(H_INVOKESTATIC, "Host", "identity", types[2].descriptorString(), false),
                    Type.getType(types[1].descriptorString()));
                code.visitInsn(ARETURN);
            });
        Class<?> host = classes.loadClass("Host");
        MethodHandles.Lookup lookup = (MethodHandles.Lookup) host.getMethod("lookup").invoke(null);
        String expected = outcome(() -> callOnly(MethodHandleProxies.asInterfaceInstance(Callable.class,
            LambdaMetafactory.metafactory(lookup, "apply", methodType(classes.loadClass("Function")), types[0],
                lookup.findStatic(host, "identity", types[2]), types[1]).getTarget()).call(), VALUES[dynamic]));
        equal(Arrays.toString(types) + expected,
            Arrays.toString(types) + outcome(() -> callOnly(run(classes, "Host"), VALUES[dynamic])));
    }

    interface Marker {}

    interface General<T> { T get(); }

    interface Special { String get(); }

    interface Bridged extends General<String>, Special {}

    static List<String> members(Object lambda) {
        List<String> names = new ArrayList<>();
        for (Method method : lambda.getClass().getDeclaredMethods()) names.add(method.getName());
        for (Field field : lambda.getClass().getDeclaredFields()) names.add(field.getName());
        Collections.sort(names);
        return names;
    }

    static void lambdaClasses(long captured) throws Exception {
        LongSupplier lambda = () -> captured;
        Class<?> type = lambda.getClass();
        that(type.isHidden() && type.isSynthetic() && Modifier.isFinal(type.getModifiers()));
        that(type.getName().matches("invoke.KnownCallSites\\$\\$Lambda\\$\\d+/0x[0-9a-f]+"));
        same(KnownCallSites.class, type.getNestHost());
        same(KnownCallSites.class.getProtectionDomain(), type.getProtectionDomain());
        equal(List.of("arg$1", "getAsLong"), members(lambda));
        equal(1, type.getDeclaredConstructors().length);

        Object marked = (Runnable & Marker & Serializable) () -> {};
        equal(Set.of(Runnable.class, Marker.class, Serializable.class), Set.of(marked.getClass().getInterfaces()));
        equal(List.of("run", "writeReplace"), members(marked));
        Bridged bridged = () -> "both";
        equal("bothboth", ((General<String>) bridged).get() + ((Special) bridged).get());
        equal("3", ((Supplier<?>) Lambdas.roundTrip((Supplier<?> & Serializable) Long.valueOf(captured)::toString)).get());
        Supplier<Object> constructor = (Supplier<Object> & Serializable) StringBuilder::new;
        same(StringBuilder.class, ((Supplier<?>) Lambdas.roundTrip(constructor)).get().getClass());

        Supplier<StackTraceElement[]> trace = () -> new Throwable().getStackTrace();
        equal("lambdaClasses", trace.get()[1].getMethodName());
        Function<String, Class<?>> callerSensitive = ((Finder) Class::forName)::findQuietly;
        same(KnownCallSites.class, callerSensitive.apply("invoke.KnownCallSites"));
    }

    interface Finder {
        Class<?> find(String name) throws ClassNotFoundException;

        default Class<?> findQuietly(String name) {
            try {
                return find(name);
            } catch (ClassNotFoundException missing) {
                return null;
            }
        }
    }

    static void linkageErrors() {
        Classes classes = new Classes();
        Type run = Type.getType("()V");
        Map<String, Handle> targets = Map.of("NoClass", new Handle(H_INVOKESTATIC, "Missing", "run", "()V", false),
            "NoMethod", new Handle(H_INVOKESTATIC, "java/lang/System", "missing", "()V", false),
            "Private", new Handle(H_INVOKESTATIC, "java/lang/System", "checkIO", "()V", false));
        targets.forEach((name, target) -> classes.addClass(name, Classes.OBJECT).run("()Ljava/lang/Object;", code -> {
            code.visitInvokeDynamicInsn("run", "()Ljava/lang/Runnable;", METAFACTORY, run, target, run);
            code.visitInsn(ARETURN);
        }));
        for (int attempt = 0; attempt < 2; attempt++) {
            thrown(NoClassDefFoundError.class, () -> classes.run("NoClass"));
            thrown(NoSuchMethodError.class, () -> classes.run("NoMethod"));
            thrown(IllegalAccessError.class, () -> classes.run("Private"));
        }
    }

    static void compareConcatenation(String recipe, int[] indices, Object... constants) {
        Class<?>[] parameters = Arrays.stream(indices).mapToObj(index -> TYPES[index]).toArray(Class<?>[]::new);
        Object[] values = Arrays.stream(indices).mapToObj(index -> VALUES[index]).toArray();
        MethodType type = methodType(String.class, parameters);
        List<Object> arguments = new ArrayList<>(List.of(recipe));
        arguments.addAll(List.of(constants));
        Classes classes = new Classes();
        classes.addClass("Host", Classes.OBJECT).run(type.descriptorString(), code -> {
            int local = 0;
            for (Type parameter : Type.getArgumentTypes(type.descriptorString())) {
                code.visitVarInsn(parameter.getOpcode(ILOAD), local);
                local += parameter.getSize();
            }
            code.visitInvokeDynamicInsn("concatenate", type.descriptorString(), CONCATENATE, arguments.toArray());
            code.visitInsn(ARETURN);
        });
        String expected = outcome(() -> {
            MethodHandle target = StringConcatFactory.makeConcatWithConstants(MethodHandles.lookup(), "concatenate", type,
                recipe, constants).getTarget();
            try {
                return target.invokeWithArguments(values);
            } catch (Throwable thrown) {
                throw new Exception(thrown);
            }
        });
        equal(expected, outcome(() -> run(classes, "Host", values)));
    }

    record Noisy(String name) {
        @Override public boolean equals(Object other) { return events.add("equals " + name); }
        @Override public int hashCode() { return events.add("hash " + name) ? name.length() : 0; }
        @Override public String toString() { return events.add("string " + name) ? null : ""; }
    }

    record Empty() {}

    record Pair(Noisy first, Noisy second) {}

    record Every(boolean z, byte b, char c, short s, int i, long j, float f, double d, int[] array) {}

    static void records() {
        equal("Empty[]", new Empty().toString());
        that(new Empty().equals(new Empty()) && !new Empty().equals(null) && new Empty().hashCode() == 0);
        Pair pair = new Pair(new Noisy("a"), new Noisy("bc"));
        that(pair.equals(new Pair(new Noisy(""), new Noisy(""))));
        equal(31 + 2, pair.hashCode());
        equal("Pair[first=null, second=null]", pair.toString());
        equal(List.of("equals bc", "equals a", "hash a", "hash bc", "string a", "string bc"), events);

        Every every = new Every(true, (byte) -1, '€', (short) 2, 3, 1L << 33, -0f, Double.NaN, null);
        equal("Every[z=true, b=-1, c=€, s=2, i=3, j=8589934592, f=-0.0, d=NaN, array=null]", every.toString());
        int hash = 0;
        for (Object value : new Object[] {true, (byte) -1, '€', (short) 2, 3, 1L << 33, -0f, Double.NaN, null})
            hash = 31 * hash + Objects.hashCode(value);
        equal(hash, every.hashCode());
        that(every.equals(new Every(true, (byte) -1, '€', (short) 2, 3, 1L << 33, -0f, Double.NaN, null)));
        that(!every.equals(new Every(true, (byte) -1, '€', (short) 2, 3, 1L << 33, 0f, Double.NaN, null)));
        that(!every.equals(new Every(true, (byte) -1, '€', (short) 2, 3, 0, -0f, Double.NaN, null)));
    }

    public static void main(String[] arguments) throws Throwable {
        int object = List.of(TYPES).indexOf(Object.class);
        for (int dynamic = 0; dynamic < TYPES.length; dynamic++)
            for (int implementation = 0; implementation < TYPES.length; implementation++)
                compareConversions(implementation % 2 == 0 && !TYPES[dynamic].isPrimitive() ? object : dynamic, dynamic,
                    implementation);
        lambdaClasses(3);
        linkageErrors();

        for (int type = 0; type <= object; type++) {
            compareConcatenation("\1", new int[] {type});
            compareConcatenation("é\1", new int[] {type});
        }
        compareConcatenation("", new int[0]);
        compareConcatenation("only text", new int[0]);
        compareConcatenation("\1\1", new int[] {object, object});
        compareConcatenation("\1€\1\0\2\1\1\1\1\1\2", new int[] {0, 1, 2, 3, 4, 5, object}, "\1", "\2");
        compareConcatenation("\2\1", new int[] {3}, 4.5);
        compareConcatenation("\1\1", new int[] {3});
        compareConcatenation("\1\2", new int[] {3});
        compareConcatenation("\1", new int[] {3}, "unused");
        String text = VALUES[VALUES.length - 1].toString();
        that(text + "" != text);
        records();
    }
}
