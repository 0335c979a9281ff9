package compiler;

import static support.Check.*;

import java.util.concurrent.atomic.AtomicInteger;

/** A constructor that was compiled for objects without a finalizer must still register those that have one. */
public class Finalizers {
    static final AtomicInteger finalized = new AtomicInteger();

    static class Plain {}

    static class Finalizable extends Plain {
        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() { finalized.incrementAndGet(); }
    }

    public static void main(String[] arguments) throws Throwable {
        hot(Plain::new);
        hot(Finalizable::new);
        collectUntil(() -> finalized.get() == HOT);
    }
}
