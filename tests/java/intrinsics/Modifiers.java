package intrinsics;

import static java.lang.reflect.Modifier.*;
import static support.Check.*;

/** What reflection says of classes, and the access checks that rest on it, once they are compiled. */
// flags: -Xbatch
public class Modifiers {
    private static final class Nested {}

    protected interface Contract {}

    public static void main(String[] arguments) throws Throwable {
        Class<?>[] classes = {Modifiers.class, Nested.class, Contract.class, Nested[].class, int.class};
        int[] expected = {PUBLIC, PRIVATE | STATIC | FINAL, PROTECTED | STATIC | ABSTRACT | INTERFACE,
            PRIVATE | FINAL | ABSTRACT, PUBLIC | FINAL | ABSTRACT};
        Class<?> concealed = Class.forName("java.util.ArrayList$Itr");
        Object iterator = new java.util.ArrayList<>().iterator();
        for (int step = 0; step < 600; step++) {
            equal(expected[step % classes.length], classes[step % classes.length].getModifiers());
            that(java.util.Iterator.class.getMethod("hasNext").canAccess(iterator));
            that(!concealed.getMethod("hasNext").canAccess(iterator));
        }
    }
}
