package support;

import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Crashes the process in the way that its argument names. The other half is Crash.c. */
public class Crash {
    static native void store(long address);
    static native int recurse(int depth);

    static int load(Unsafe unsafe, long address) { return unsafe.getInt(address); }

    static void loadAfterWarming(int rounds) throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long valid = unsafe.allocateMemory(4);
        for (int round = 0; round <= rounds; round++) load(unsafe, round < rounds ? valid : 16);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        System.loadLibrary("Crash");
        switch (arguments[0]) {
            case "native" -> store(16);
            case "overflow" -> recurse(0);
            case "overflow-on-thread" -> new Thread(() -> recurse(0), "diver").start();
            case "vm" -> loadAfterWarming(0);
            case "compiled" -> loadAfterWarming(Check.HOT);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
