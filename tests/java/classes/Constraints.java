package classes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import support.Classes;

/** JVMS 5.3.4 and 5.4.2: when loader constraints are imposed, and what a violation leaves behind. */
public class Constraints {
    static final String GIVES_TOKEN = "()LToken;";

    static void giveNull(Classes.Definition definition) {
        definition.method(ACC_PUBLIC, "give", GIVES_TOKEN, code -> {
            code.visitInsn(ACONST_NULL);
            code.visitInsn(ARETURN);
        });
    }

    static Classes newParent() throws Throwable {
        Classes parent = new Classes();
        parent.addClass("Token", OBJECT);
        parent.addInterface("Source").method(ACC_PUBLIC | ACC_ABSTRACT, "give", GIVES_TOKEN, null);
        parent.add(V11, ACC_PUBLIC | ACC_ABSTRACT, "Partial", OBJECT, "Source");
        Class.forName("Token", false, parent);
        return parent;
    }

    static Class<?> defineToken(Classes loader) {
        return loader.define("Token", loader.addClass("Token", OBJECT).writer.toByteArray());
    }

    // Nothing is ever called: linking alone finds the disagreement.
    static void atLinking() throws Throwable {
        Classes child = new Classes(newParent());
        defineToken(child);
        giveNull(child.addClass("Direct", OBJECT, "Source"));
        giveNull(child.addClass("Indirect", "Partial"));
        for (String name : new String[] {"Direct", "Indirect"}) {
            String message = thrown(LinkageError.class, () -> Class.forName(name, true, child)).getMessage();
            that(message.startsWith("loader constraint violation") && message.contains(", parent loader "));
        }
    }

    static void atDefinition() throws Throwable {
        Classes parent = newParent(), child = new Classes(parent);
        giveNull(child.addClass("Direct", OBJECT, "Source"));
        Class.forName("Direct", true, child);
        thrown(LinkageError.class, () -> defineToken(child));
        System.gc();
        same(parent, Class.forName("Token", false, child).getClassLoader());
    }

    public static void main(String[] arguments) throws Throwable {
        atLinking();
        atDefinition();
    }
}
