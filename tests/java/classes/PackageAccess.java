package classes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import java.lang.invoke.MethodType;
import java.security.Permission;
import jdk.internal.org.objectweb.asm.Type;
import support.Classes;

// flags: -Djava.security.manager=allow

/** A security manager decides which packages a class may name, however the VM comes to resolve the name. */
@SuppressWarnings("removal")
public class PackageAccess {
    static volatile boolean isClosed;

    static class Guard extends SecurityManager {
        @Override
        public void checkPermission(Permission permission) {}

        @Override
        public void checkPackageAccess(String name) {
            if (isClosed && (name.equals("java.util.zip") || name.equals("javax.net")))
                throw new SecurityException(name);
        }
    }

    static void addLoading(Classes classes, String name, Type constant) {
        classes.addClass(name, OBJECT).run("()Ljava/lang/Object;", code -> {
            code.visitLdcInsn(constant);
            code.visitInsn(ARETURN);
        });
    }

    public static void main(String[] arguments) throws Throwable {
        Classes classes = new Classes();
        addLoading(classes, "Plain", Type.getType("Ljava/util/zip/CRC32;"));
        addLoading(classes, "Array", Type.getType("[[Ljava/util/zip/CRC32;"));
        addLoading(classes, "Signature", Type.getMethodType("()Ljava/util/zip/CRC32;"));
        addLoading(classes, "Harmless", Type.getType("Ljava/util/BitSet;"));
        classes.addClass("Heir", "java/util/zip/CRC32");

        addLoading(classes, "Early", Type.getType("Ljava/util/zip/Inflater;"));
        addLoading(classes, "Late", Type.getType("Ljava/util/zip/Inflater;"));
        Object usedBefore = classes.run("Early");

        System.setSecurityManager(new Guard());
        isClosed = true;
        for (String name : new String[] {"Plain", "Array", "Signature"})
            thrown(SecurityException.class, () -> classes.run(name));
        thrown(SecurityException.class, () -> classes.loadClass("Heir"));
        thrown(SecurityException.class, () -> Class.forName("java.util.zip.Adler32"));
        ClassLoader application = ClassLoader.getSystemClassLoader();
        thrown(SecurityException.class,
                () -> MethodType.fromMethodDescriptorString("()Ljavax/net/SocketFactory;", application));
        same(java.util.BitSet.class, classes.run("Harmless"));

        // What a domain has used, all its classes may go on using.
        same(usedBefore, classes.run("Late"));

        // A refusal is no LinkageError, so it does not last.
        isClosed = false;
        equal("java.util.zip.CRC32", ((Class<?>) classes.run("Plain")).getName());
    }
}
