package memory;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import java.lang.reflect.Field;
import sun.misc.Unsafe;
import support.Classes;

// flags: -XX:-RestrictContended

/** Each group of @Contended fields lies apart from all other fields, those of subclasses too. */
public class ContendedFields {
    static final int CACHE_LINE = 64;

    static Unsafe unsafe;
    static Class<?> subject;

    static void addField(Classes.Definition definition, String name, String group) {
        definition.writer.visitField(ACC_PUBLIC, name, "Ljava/lang/Object;", null, null)
                .visitAnnotation("Ljdk/internal/vm/annotation/Contended;", true).visit("value", group);
    }

    static boolean areApart(String first, String second) throws Exception {
        return Math.abs(unsafe.objectFieldOffset(subject.getField(first))
                - unsafe.objectFieldOffset(subject.getField(second))) >= CACHE_LINE;
    }

    public static void main(String[] arguments) throws Throwable {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = (Unsafe) instance.get(null);

        Classes classes = new Classes();
        Classes.Definition queue = classes.addClass("Queue", OBJECT).field(ACC_PUBLIC, "plain", "I");
        addField(queue, "head", "reader");
        addField(queue, "tail", "");
        addField(queue, "spare", "");
        addField(queue, "next", "reader");
        classes.addClass("Subqueue", "Queue").field(ACC_PUBLIC, "added", "B");
        subject = classes.loadClass("Subqueue");

        that(!areApart("head", "next"));
        String[] separate = {"plain", "head", "tail", "spare", "added"};
        for (String first : separate)
            for (String second : separate) that(first.equals(second) || areApart(first, second));

        Object object = subject.getConstructor().newInstance();
        subject.getField("next").set(object, new int[] {7});
        System.gc();
        equal(new int[] {7}, subject.getField("next").get(object));
    }
}
