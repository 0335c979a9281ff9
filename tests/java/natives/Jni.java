package natives;

import static support.Check.*;

import java.nio.ByteBuffer;

/** The other half is Jni.c. */
public class Jni {
    long counter;
    static String label = "label";
    static volatile String attachedName;

    static native double mix(byte a, double b, long c, float d, char e, Object f, int g, double h, short i, long j,
        float k, boolean l, double m, double n, int o, float p, double q, Object r, double s);
    static native byte narrow(int value);
    static native int over_loaded(int value);
    static native int over_loaded(int[] values);
    static native int registered(int value);
    synchronized native String touchFields();
    static native String reverse(String text);
    static native int utf8Length(String text);
    static native void doubleAll(int[] values);
    static native Object[] makeMany(int count);
    static native int descend(int depth);
    static synchronized native void raise(String message);
    static synchronized native Throwable catching(Runnable action);
    static native void remember(Object strongly, Object weakly);
    static native Object recall(boolean weakly);
    static native ByteBuffer wrapGreeting();
    static native void runOnAttachedThread();
    static native boolean enter(Object lock);
    static native boolean exit(Object lock);

    static int descendFromNative(int depth) { return descend(depth); }

    static void fromAttachedThread() { attachedName = Thread.currentThread().getName(); }

    static void calls() throws Throwable {
        Jni object = new Jni();
        hot(() -> {
            equal(1121.0, mix((byte) -1, 2, 3, 4, (char) 5, object, 6, 7, (short) -8, 9, 10, true, 11, 12, 13, 14, 16,
                object, 17));
            equal(-1, narrow(0x1FF));
            equal(42, registered(41));
            equal("label", object.touchFields());
            equal(null, catching(() -> equal(true, Thread.holdsLock(Jni.class))));
            equal("locked", catching(() -> raise("locked")).getMessage());
            equal(false, Thread.holdsLock(Jni.class) || Thread.holdsLock(object));
        });
        equal(HOT, object.counter);
        equal(13, over_loaded(1) * 10 + over_loaded(new int[3]));
        equal(100, descend(100));
        thrown(StackOverflowError.class, () -> descend(Integer.MAX_VALUE));
    }

    static void data() {
        equal("€\0éa", reverse("aé\0€"));
        // Long texts are converted 16 characters at a time.
        for (int at = 0; at < 40; at++) {
            for (char odd : new char[] {0, 'é', '€'}) {
                StringBuilder text = new StringBuilder("0123456789abcdefghijklmnopqrstuvwxyzABCD").insert(at, odd);
                equal(odd == '€' ? 43 : 42, utf8Length(text.toString()));
                equal(reverse(text.toString()), text.reverse().toString());
            }
        }
        equal(14, utf8Length("aé\0€😀"));
        int[] values = {1, 2, 3};
        doubleAll(values);
        equal(new int[] {8, 16, 24}, values);
        Object[] many = makeMany(2000);
        for (int index = 0; index < many.length; index++) equal(index, many[index]);
        equal('i', wrapGreeting().get(1));
    }

    static void references() throws Throwable {
        remember(new int[] {7}, new Object());
        System.gc();
        equal(new int[] {7}, recall(false));
        collectUntil(() -> recall(true) == null);
        hot(() -> that(recall(true) == null && recall(false) instanceof int[]));
    }

    public static void main(String[] arguments) throws Throwable {
        thrown(UnsatisfiedLinkError.class, () -> narrow(0));
        System.loadLibrary("Jni");
        calls();
        data();
        references();

        hot(() -> thrown(IllegalStateException.class, "raised", () -> raise("raised")));
        equal("inner", catching(() -> raise("inner")).getMessage());

        Object lock = new Object();
        that(enter(lock) && Thread.holdsLock(lock) && exit(lock) && !Thread.holdsLock(lock));
        start(() -> that(enter(lock) && enter(lock))).join();  // A thread that ends gives up its locks.
        that(enter(lock) && exit(lock));
        thrown(IllegalMonitorStateException.class, () -> exit(lock));

        runOnAttachedThread();
        equal("attached", attachedName);
    }
}
