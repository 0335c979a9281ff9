package bytecodes;

import static support.Check.*;

import java.io.Serializable;

public class TypeChecks {
    interface Top {}
    interface Side extends Top {}
    static class C1 {}
    static class C2 extends C1 {}
    static class C3 extends C2 implements Side {}
    static class C4 extends C3 {}
    static class C5 extends C4 {}
    static class C6 extends C5 {}
    static class C7 extends C6 {}
    static class C8 extends C7 {}
    static class C9 extends C8 {}
    static class C10 extends C9 {}  // Deeper than any display of superclasses.

    static final Class<?>[] TYPES = {C2.class, C9.class, Top.class, Object[].class, Top[].class, C9[][].class,
        int[].class, Serializable.class, Cloneable[].class};

    static int types(Object object) {
        return (object instanceof C2 ? 1 : 0) | (object instanceof C9 ? 2 : 0) | (object instanceof Top ? 4 : 0)
            | (object instanceof Object[] ? 8 : 0) | (object instanceof Top[] ? 16 : 0)
            | (object instanceof C9[][] ? 32 : 0) | (object instanceof int[] ? 64 : 0)
            | (object instanceof Serializable ? 128 : 0) | (object instanceof Cloneable[] ? 256 : 0);
    }

    static int typesByReflection(Object object) {
        int types = 0;
        for (int index = 0; index < TYPES.length; index++) {
            boolean isInstance = TYPES[index].isInstance(object);
            that(isInstance == (object != null && TYPES[index].isAssignableFrom(object.getClass())));
            if (isInstance) types |= 1 << index;
        }
        return types;
    }

    static Top cast(Object object) { return (Top) object; }

    public static void main(String[] arguments) throws Throwable {
        Object[] objects = {new C1(), new C2(), new C8(), new C10(), null, "", new int[0], new long[0], new int[0][],
            new Side[0], new C3[0], new C10[0][], new C8[0][]};
        int[] expected = {0, 1, 5, 7, 0, 128, 192, 128, 392, 152, 152, 424, 392};
        for (int known = 1; known <= objects.length; known++) {
            for (int round = 0; round < HOT / 2; round++) {
                equal(expected[round % known], types(objects[round % known]));
                equal(expected[round % known], typesByReflection(objects[round % known]));
            }
        }
        hot(() -> same(objects[3], cast(objects[3])));
        same(null, cast(null));
        thrown(ClassCastException.class,
            "class java.lang.String cannot be cast to class bytecodes.TypeChecks$Top (java.lang.String is in module "
                + "java.base of loader 'bootstrap'; bytecodes.TypeChecks$Top is in unnamed module of loader 'app')",
            () -> cast(""));
    }
}
