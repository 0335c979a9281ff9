package reflection;

import static support.Check.*;

import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What a class file's attributes tell reflection. */
public class Metadata {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE_USE})
    @interface Tag {
        String value() default "none";
        long[] numbers() default {1, 1L << 40};
        double ratio() default 0.5;
    }

    sealed interface Shape permits Circle, Empty {}
    record Circle(@Tag("radius") double radius, List<String> names) implements Shape {}
    enum Empty implements Shape { NOTHING }

    @Tag("class")
    protected abstract static class Box<T extends Comparable<T>> extends AbstractList<T> {
        Map<String, @Tag("use") T[]> field;

        @Tag
        abstract <E extends Exception> T open(int plain, @Tag("parameter") T key) throws E, java.io.IOException;
    }

    public static void main(String[] arguments) throws Throwable {
        equal("protected abstract static class reflection.Metadata$Box<T extends java.lang.Comparable<T>>",
            Box.class.toGenericString());
        equal("java.util.AbstractList<T>", Box.class.getGenericSuperclass().toString());
        equal("class", Box.class.getAnnotation(Tag.class).value());

        Method open = Box.class.getDeclaredMethod("open", int.class, Comparable.class);
        equal(new long[] {1, 1L << 40}, open.getAnnotation(Tag.class).numbers());
        equal(0.5, open.getAnnotation(Tag.class).ratio());
        equal("parameter", ((Tag) open.getParameterAnnotations()[1][0]).value());
        equal(new Class<?>[] {Exception.class, java.io.IOException.class}, open.getExceptionTypes());
        that(Box.class.getDeclaredField("field").getAnnotatedType().toString().contains("\"use\""));

        equal(new Class<?>[] {Circle.class, Empty.class}, Shape.class.getPermittedSubclasses());
        RecordComponent[] components = Circle.class.getRecordComponents();
        equal("[double radius, java.util.List names]", Arrays.toString(components));
        equal("java.util.List<java.lang.String>", components[1].getGenericType().toString());
        equal("radius", Circle.class.getDeclaredConstructors()[0].getParameters()[0].getName());
        same(Empty.NOTHING, Empty.valueOf("NOTHING"));

        class Local {}
        Class<?> anonymous = new Object() {}.getClass();
        equal("main", Local.class.getEnclosingMethod().getName());
        that(Local.class.getSimpleName().equals("Local") && Local.class.getDeclaringClass() == null);
        that(anonymous.isAnonymousClass() && anonymous.getNestHost() == Metadata.class);
        same(Metadata.class, Box.class.getDeclaringClass());
        equal(5, Metadata.class.getDeclaredClasses().length);
        equal(8, Metadata.class.getNestMembers().length);

        equal("[[I", int[][].class.getName());
        equal("protected abstract final", Modifier.toString(Box[].class.getModifiers()));
        equal("public abstract final", Modifier.toString(void.class.getModifiers()));
        equal(new Class<?>[] {Cloneable.class, java.io.Serializable.class}, int[].class.getInterfaces());
        that(Shape.class.getSuperclass() == null && int[].class.getSuperclass() == Object.class);
    }
}
