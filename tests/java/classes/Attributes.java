package classes;

import static support.Check.*;
import static support.Classes.OBJECT;

import jdk.internal.org.objectweb.asm.Attribute;
import jdk.internal.org.objectweb.asm.ByteVector;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Classes;

/** JVMS 4.7: the format errors of a class's attributes. */
public class Attributes {
    static Attribute zeros(String name, int length) {
        return new Attribute(name) {
            @Override
            protected ByteVector write(ClassWriter writer, byte[] code, int codeLength, int maxStack, int maxLocals) {
                return new ByteVector().putByteArray(null, 0, length);
            }
        };
    }

    static Class<?> define(Attribute... attributes) throws ClassNotFoundException {
        Classes classes = new Classes();
        ClassWriter writer = classes.addClass("Subject", OBJECT).writer;
        for (Attribute attribute : attributes) writer.visitAttribute(attribute);
        return classes.loadClass("Subject");
    }

    static void refused(String phrase, Attribute... attributes) {
        that(thrown(ClassFormatError.class, () -> define(attributes)).getMessage().contains(phrase));
    }

    public static void main(String[] arguments) throws Throwable {
        define(zeros("Deprecated", 0), zeros("Deprecated", 0), zeros("Unknown", 3), zeros("Unknown", 5));
        for (String name : new String[] {"RuntimeInvisibleAnnotations", "RuntimeVisibleAnnotations", "NestMembers"}) {
            define(zeros(name, 2));
            refused("Multiple " + name + " attributes", zeros(name, 2), zeros(name, 2));
        }
        refused("Wrong EnclosingMethod attribute length", zeros("EnclosingMethod", 6));
        refused("class_info_index 0 has bad constant type", zeros("NestHost", 2));
    }
}
