import static harness.Sweep.*;

import harness.Workers;
import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/** Hashes, interned strings, references, explicit collections, and memory outside the heap. */
public class Memory {
    static final Semaphore RELEASED = new Semaphore(0);
    static final Object[] KEPT = new Object[64];

    static class Finalized {
        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            RELEASED.release();
        }
    }

    static long keep(int index, Object object) {
        KEPT[index & 63] = object;
        return index;
    }

    /** Makes garbage, and waits until each piece has been noticed. */
    static void timeRelease(String name, int count, Runnable garbage) throws Throwable {
        job(name, count, run -> {
            for (int index = 0; index < count; index++) garbage.run();
            System.gc();
            RELEASED.acquire(count);
            return count;
        });
    }

    public static void main(String[] arguments) throws Throwable {
        Object held = new Object();
        time("first identity hash", i -> new Object().hashCode() < 0 ? 1 : 0);
        time("later identity hash", i -> System.identityHashCode(held) < 0 ? 1 : 0);
        String[] words = new String[1024];
        Arrays.setAll(words, index -> "property." + index);
        time("intern a known string", i -> words[i & 1023].intern().length());
        job("intern known strings, threads: 4", 1 << 20, run -> Workers.together(4, 1 << 20, own -> {
            return words[ThreadLocalRandom.current().nextInt(1024)].intern().charAt(0);
        }));
        for (int count : new int[] {10_000, 500_000}) {
            job("intern new strings: " + count, count, run -> {
                String[] interned = new String[count];
                Arrays.setAll(interned, index -> (run + "/" + index).intern());
                return interned[count - 1].length();
            });
        }
        WeakReference<Object> weak = new WeakReference<>(held);
        SoftReference<Object> soft = new SoftReference<>(held);
        time("get and refersTo", i -> weak.get() == soft.get() && weak.refersTo(held) ? 1 : 0);
        time("new weak reference", i -> keep(i, new WeakReference<>(held)));
        time("new and clear a reference", i -> { new WeakReference<>(held).clear(); return i; });
        job("WeakHashMap of dying keys", 200_000, run -> {
            Map<Object, Integer> map = new WeakHashMap<>();
            for (int index = 0; index < 200_000; index++) map.put(new Object(), 1);
            System.gc();
            while (!map.isEmpty()) Thread.yield();
            return map.size();
        });
        Cleaner cleaner = Cleaner.create();
        timeRelease("cleaners", 100_000, () -> cleaner.register(new Object(), RELEASED::release));
        timeRelease("finalizers", 100_000, Finalized::new);
        for (int size : new int[] {1024, 1 << 20}) time("new byte array of " + size, i -> keep(i, new byte[size]));
        time("new array of 32 MB, of which four are live", i -> keep(i & 3, new byte[32 << 20]));
        time("new array of 10 by 10", i -> keep(i, new int[10][10]));
        time("new array of 4 by 4 by 4", i -> keep(i, new int[4][4][4]));
        Arrays.fill(KEPT, null);
        time("freeMemory", i -> Long.signum(Runtime.getRuntime().freeMemory()));
        time("System.gc, empty heap", i -> { System.gc(); return i; });
        if (selected("System.gc, a million entries")) {
            Map<Integer, String> map = new HashMap<>();
            for (int key = 0; key < 1_000_000; key++) map.put(key, "value " + key);
            job("System.gc, a million entries", 1, run -> { System.gc(); return map.size(); });
        }
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        time("allocateMemory and freeMemory", i -> { unsafe.freeMemory(unsafe.allocateMemory(64)); return i; });
        time("allocateInstance", i -> keep(i, unsafe.allocateInstance(i % 2 == 0 ? Date.class : Random.class)));
        for (int size : new int[] {256, 1 << 20}) {
            time("allocate and free a direct buffer of " + size, i -> {
                unsafe.invokeCleaner(ByteBuffer.allocateDirect(size));
                return i;
            });
        }
    }
}
