package classes;

import static java.lang.invoke.MethodHandles.Lookup.ClassOption.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import support.Classes;

/** JVMS 5.4.4: claims to a nest that fail, and how long a host lives. */
public class Nests {
    static void failedClaim(String host, String reason) {
        Classes classes = new Classes();
        classes.addClass("Stranger", OBJECT);
        classes.addClass("far/Host", OBJECT);
        classes.addClass("Owner", OBJECT).returning(ACC_PRIVATE | ACC_STATIC, "secret", 1);
        Classes.Definition claimant = classes.addClass("Claimant", OBJECT).run("()I", code -> {
            code.visitMethodInsn(INVOKESTATIC, "Owner", "secret", "()I", false);
            code.visitInsn(IRETURN);
        });
        claimant.writer.visitNestHost(host);
        that(thrown(IllegalAccessError.class, () -> classes.run("Claimant")).getMessage().contains(reason));
    }

    static WeakReference<Class<?>> defineHostWithStrongMember() throws Throwable {
        byte[] bytes = new Classes().addClass("classes/Nestling", OBJECT).writer.toByteArray();
        MethodHandles.Lookup host = MethodHandles.lookup().defineHiddenClass(bytes, true);
        host.defineHiddenClass(bytes, true, NESTMATE, STRONG);
        return new WeakReference<>(host.lookupClass());
    }

    public static void main(String[] arguments) throws Throwable {
        failedClaim("Stranger", "current type is not listed as a nest member");
        failedClaim("far/Host", "types are in different packages");
        failedClaim("Absent", "failed: java.lang.NoClassDefFoundError: Absent");

        WeakReference<Class<?>> host = defineHostWithStrongMember();
        System.gc();
        that(host.get() != null);
    }
}
