package classes;

import static support.Check.*;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Classes;

/** The failures that a server's own classes remember do not keep the application that first met them. */
public class Redeployment implements Opcodes {
    public static class Application implements Consumer<Runnable> {
        public void accept(Runnable service) { service.run(); }
    }

    public static class Refusal extends RuntimeException {
        Refusal(int code) { super("code " + code); }
    }

    static class Uninitializable {
        static int value = Integer.parseInt("none");
    }

    public static CallSite refuse(MethodHandles.Lookup lookup, String name, MethodType type) { throw new Refusal(7); }

    @SuppressWarnings("unchecked")
    static WeakReference<ClassLoader> deployAndCall(Runnable service) throws Throwable {
        Classes loader = new Classes();
        Class<?> application = loader.define(null, Classes.bytesOf(Application.class));
        ((Consumer<Runnable>) application.getConstructor().newInstance()).accept(service);
        return new WeakReference<>(loader);
    }

    /** Returns the cause that the service gives from then on. */
    static Throwable outlive(Class<? extends Error> first, Class<? extends Error> later, Action service) throws Throwable {
        WeakReference<ClassLoader> loader = deployAndCall(() -> thrown(first, service));
        collectUntil(() -> loader.refersTo(null));
        return thrown(later, service).getCause();
    }

    public static void main(String[] arguments) throws Throwable {
        Classes server = new Classes();
        server.addClass("Optional", Classes.OBJECT).run("()V", code -> {
            Classes.construct(code, "Absent");
            code.visitInsn(RETURN);
        });
        Throwable cause = outlive(NoClassDefFoundError.class, NoClassDefFoundError.class, () -> server.run("Optional"));
        equal("java.lang.ClassNotFoundException: Absent", cause.toString());

        server.addClass("Dynamic", Classes.OBJECT).run("()V", code -> {
            String type = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)"
                    + "Ljava/lang/invoke/CallSite;";
            code.visitInvokeDynamicInsn("site", "()V",
                    new Handle(H_INVOKESTATIC, "classes/Redeployment", "refuse", type, false));
            code.visitInsn(RETURN);
        });
        cause = outlive(BootstrapMethodError.class, BootstrapMethodError.class, () -> server.run("Dynamic"));
        that(cause == null || cause.getMessage().equals("code 7"));  // HotSpot forgets this cause.

        cause = outlive(ExceptionInInitializerError.class, NoClassDefFoundError.class, () -> Uninitializable.value++);
        that(Arrays.toString(cause.getStackTrace()).contains("Redeployment$Application.accept(Redeployment.java:"));
    }
}
