package classes;

import static support.Check.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.util.function.IntSupplier;
import support.Classes;

public class Hidden {
    private static int secret = 42;

    static class Template implements IntSupplier {
        static int calls;

        public int getAsInt() {
            that(Template.class.isHidden());  // Its own name means the hidden class.
            return secret + calls++;
        }
    }

    static IntSupplier instanceOf(Class<?> hidden) throws Exception {
        return (IntSupplier) hidden.getDeclaredConstructor().newInstance();
    }

    public static void main(String[] arguments) throws Throwable {
        byte[] bytes = Classes.bytesOf(Template.class);
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Class<?> first = lookup.defineHiddenClass(bytes, true, ClassOption.NESTMATE).lookupClass();
        Class<?> second = lookup.defineHiddenClass(bytes, true, ClassOption.NESTMATE).lookupClass();
        that(first.isHidden() && first.getName().startsWith("classes.Hidden$Template/"));
        that(!first.getName().equals(second.getName()));
        same(Hidden.class, first.getNestHost());
        thrown(ClassNotFoundException.class, () -> Class.forName(first.getName()));

        IntSupplier supplier = instanceOf(first);
        for (int round = 0; round < HOT; round++) equal(42 + round, supplier.getAsInt());
        equal(42, instanceOf(second).getAsInt());

        MethodHandles.Lookup outsider = lookup.defineHiddenClassWithClassData(bytes, "data", true);
        same(outsider.lookupClass(), outsider.lookupClass().getNestHost());
        equal("data", MethodHandles.classData(outsider, "_", String.class));
        thrown(IllegalAccessError.class, () -> instanceOf(outsider.lookupClass()).getAsInt());
    }
}
