package classes;

import static support.Check.*;

import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;
import support.Classes;

/** A loader lives exactly as long as something can reach it or one of its classes. */
public class Unloading {
    public static class Plugin implements IntSupplier {
        static int[] state = {7};

        public int getAsInt() { return state[0]; }
    }

    static IntSupplier instance;

    static WeakReference<ClassLoader> load() throws Throwable {
        Classes loader = new Classes();
        Class<?> plugin = loader.define(null, Classes.bytesOf(Plugin.class));
        instance = (IntSupplier) plugin.getConstructor().newInstance();
        return new WeakReference<>(loader);
    }

    static void use() throws Throwable { hot(() -> equal(7, instance.getAsInt())); }

    public static void main(String[] arguments) throws Throwable {
        // From the second round on, compiled code and profiles have seen a class that is gone.
        for (int round = 0; round < 4; round++) {
            WeakReference<ClassLoader> loader = load();
            use();
            System.gc();
            that(!loader.refersTo(null));
            use();
            instance = null;
            collectUntil(() -> loader.refersTo(null));
        }
    }
}
