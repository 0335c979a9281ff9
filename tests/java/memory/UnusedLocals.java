package memory;

import static support.Check.*;

import java.lang.ref.WeakReference;

// flags: -Xint

/** An interpreted method's variable keeps its object until it is overwritten, whether or not it is read again. */
public class UnusedLocals {
    public static void main(String[] arguments) throws Throwable {
        Object kept = new Object();
        WeakReference<Object> watcher = new WeakReference<>(kept);
        for (int round = 0; round < 2; round++) {
            try {
                System.gc();
                throw new IllegalStateException();
            } catch (IllegalStateException expected) {
                System.gc();
            }
        }
        that(!watcher.refersTo(null));

        kept = null;
        System.gc();
        that(watcher.refersTo(null));
    }
}
