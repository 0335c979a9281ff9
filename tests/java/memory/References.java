package memory;

import static support.Check.*;

import java.lang.ref.*;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;

public class References {
    static volatile Finalizable resurrected;
    static int finalizations;

    static class Finalizable {
        final int[] contents = {42};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            finalizations++;
            resurrected = this;
        }
    }

    static void strengths() throws Throwable {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new Object();
        Reference<Object> toKept = new WeakReference<>(kept, queue), soft = new SoftReference<>(new Object());
        Reference<Object> toSoftlyKept = new WeakReference<>(soft.get(), queue);
        Reference<Object> weak = new WeakReference<>(new Object(), queue);
        collectUntil(() -> weak.refersTo(null));
        same(weak, queue.remove());
        same(kept, toKept.get());
        that(soft.get() != null && toSoftlyKept.get() == soft.get() && queue.poll() == null);
        Reference.reachabilityFence(kept);
    }

    // A weak reference is cleared before finalization, and a phantom one only after it.
    static void finalization() throws Throwable {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object[] holder = {new Finalizable()};
        Reference<Object> weak = new WeakReference<>(holder[0]), phantom = new PhantomReference<>(holder[0], queue);
        holder[0] = null;
        collectUntil(() -> resurrected != null);
        that(weak.refersTo(null) && phantom.refersTo(resurrected));
        equal(42, resurrected.contents[0]);
        resurrected = null;
        collectUntil(() -> queue.poll() == phantom);
        equal(1, finalizations);
    }

    static void library() throws Throwable {
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        collectUntil(() -> cleaned.getCount() == 0);

        Map<Object, Integer> map = new WeakHashMap<>();
        for (int index = 0; index < 1000; index++) map.put(index == 0 ? "literal" : new Object(), index);
        collectUntil(() -> map.size() == 1);

        Reference<String> interned = new WeakReference<>(Long.toString(System.nanoTime()).intern());
        collectUntil(() -> interned.refersTo(null));
    }

    public static void main(String[] arguments) throws Throwable {
        strengths();
        finalization();
        library();
    }
}
