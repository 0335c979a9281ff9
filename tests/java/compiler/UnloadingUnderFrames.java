package compiler;

import static support.Check.*;

import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;
import support.Classes;

/** Code that has inlined a class's method keeps running when nothing else needs that class, which goes afterwards. */
public class UnloadingUnderFrames {
    public static class Plugin implements IntSupplier {
        public int getAsInt() { return 3; }
    }

    static IntSupplier plugin;
    static Runnable pause = () -> {};

    static int work() {
        int result = plugin.getAsInt();
        for (int round = 0; round < 3; round++) {
            // Reflection keeps the pause out of this method's code, which must not be deoptimized for it.
            try {
                Runnable.class.getMethod("run").invoke(pause);
            } catch (ReflectiveOperationException failure) {
                throw new AssertionError(failure);
            }
            result += round;
        }
        return result;
    }

    static WeakReference<ClassLoader> load() throws Throwable {
        Classes loader = new Classes();
        plugin = (IntSupplier) loader.define(null, Classes.bytesOf(Plugin.class)).getConstructor().newInstance();
        return new WeakReference<>(loader);
    }

    public static void main(String[] arguments) throws Throwable {
        WeakReference<ClassLoader> loader = load();
        hot(() -> equal(6, work()));
        pause = () -> {
            plugin = null;
            System.gc();
        };
        equal(6, work());
        collectUntil(() -> loader.refersTo(null));
    }
}
