package memory;

import static support.Check.*;

import cezve.InvisibleHeap;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Hidden objects stay ordinary, keep alive what is stored into them, and can be given back. */
// flags: -Xmx32m -XX:MaxInvisibleHeapSize=8m
// flags in gc-stress: -XX:CollectEvery=20011
public class Invisible {
    static final int SIZE = 2000;
    static Object sink;

    static void churn() {
        for (int count = 0; count < 3000; count++) sink = new byte[8000];
    }

    static void objectsKeepTheirIdentity() throws Throwable {
        Object lock = new Object();
        Object[] graph = {lock, "a constant", Invisible.class, Thread.currentThread(), new WeakReference<>(lock)};
        int hash = lock.hashCode();
        synchronized (lock) {
            that(InvisibleHeap.hide(graph) > 0);
            that(Thread.holdsLock(lock));
            lock.wait(1);
        }
        same(lock, graph[0]);
        same("a constant", graph[1]);
        same(lock, ((WeakReference<?>) graph[4]).get());
        equal(hash, lock.hashCode());
        for (int index = 0; index < graph.length; index++) equal(index < 2, InvisibleHeap.contains(graph[index]));
        equal(0, InvisibleHeap.hide(lock));

        InvisibleHeap.reveal(lock);
        that(!InvisibleHeap.contains(graph));
        equal(hash, lock.hashCode());
        same("a constant", new String("a constant").intern());
    }

    static void storesAreRemembered() throws Throwable {
        Map<Integer, String> names = new HashMap<>();
        for (int key = 0; key < SIZE; key++) names.put(key + SIZE, "old " + key);
        InvisibleHeap.hide(names);
        int[] step = {0};
        hot(() -> names.put(step[0]++ % SIZE + SIZE, "new " + step[0] % 7));
        Map<Integer, String> copy = new HashMap<>();
        names.forEach((key, name) -> copy.put(key, new String(name.toCharArray())));
        churn();
        System.gc();
        equal(copy, names);

        WeakReference<Object> watch = new WeakReference<>(names.get(SIZE));
        System.gc();
        that(watch.get() != null);
        names.put(SIZE, "");
        collectUntil(() -> watch.get() == null);
        InvisibleHeap.reveal(names);
    }

    static void onlyRevealingFrees() throws Throwable {
        Object[] pair = {new long[1000], new long[1000]};
        WeakReference<Object> watch = new WeakReference<>(pair[1]);
        long hidden = InvisibleHeap.hide(pair);
        equal(hidden, InvisibleHeap.usedBytes());
        pair[1] = null;
        System.gc();
        that(watch.get() != null);
        that(InvisibleHeap.reveal(pair) <= hidden);
        collectUntil(() -> watch.get() == null);
        equal(0, InvisibleHeap.usedBytes());
        equal(0, InvisibleHeap.reveal(pair));
    }

    static void theLimitHolds() {
        List<byte[]> blocks = new ArrayList<>();
        while (blocks.size() < 90) blocks.add(new byte[100_000]);
        thrown(OutOfMemoryError.class, "Invisible heap space", () -> InvisibleHeap.hide(blocks));
        that(!InvisibleHeap.contains(blocks));
        thrown(NullPointerException.class, () -> InvisibleHeap.hide(null));
    }

    public static void main(String[] arguments) throws Throwable {
        that(InvisibleHeap.isSupported());
        objectsKeepTheirIdentity();
        storesAreRemembered();
        onlyRevealingFrees();
        theLimitHolds();
    }
}
