/*
 * What no root reaches is freed, cycles included. A weak reference is cleared by the next collection, a soft one only
 * when memory runs short, and a phantom one is queued once its object is gone. Interned strings are in the heap, and
 * are collected like other objects.
 *
 * $ java -Xmx64m References.java
 *   The cycle is freed: true
 *   The unused interned string is freed: true
 *   The phantom reference is queued: true
 *   The soft reference is cleared: false
 *   Short of memory, it is cleared: true
 */
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

public class References {
    static Object[] cycle() {
        Object[] first = new Object[1];
        first[0] = new Object[] {first};
        return first;
    }

    public static void main(String[] arguments) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> weak = new WeakReference<>(cycle());
        Reference<Object> string = new WeakReference<>(Long.toString(System.nanoTime()).intern());
        Reference<Object> phantom = new PhantomReference<>(new Object(), queue);
        Reference<Object> soft = new SoftReference<>(new byte[30 << 20]);
        System.gc();
        System.out.println("The cycle is freed: " + weak.refersTo(null));
        System.out.println("The unused interned string is freed: " + string.refersTo(null));
        System.out.println("The phantom reference is queued: " + (queue.remove() == phantom));
        System.out.println("The soft reference is cleared: " + soft.refersTo(null));
        byte[][] more = new byte[36][1 << 20];
        System.out.println("Short of memory, it is cleared: " + soft.refersTo(null));
    }
}
