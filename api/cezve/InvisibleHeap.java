package cezve;

import java.util.Objects;

/**
 * Takes long-lived object graphs out of the collector's sight. Collections neither trace nor copy a hidden graph, so
 * their cost no longer depends on it.
 *
 * <p>Hidden objects stay ordinary: they keep their identity, hash code and lock, and can be written to. What is stored
 * into them stays alive for as long as it is stored there. They are never collected, and their classes never unloaded,
 * until the graph is revealed.
 *
 * <p>Hiding and revealing stop all threads for about as long as a few full collections. On a VM other than Cezve they
 * do nothing, so a program that ships this class runs anywhere.
 */
public final class InvisibleHeap {
    private static final boolean IS_SUPPORTED = InvisibleHeap.class.getClassLoader() == null
            && System.getProperty("java.vm.name", "").startsWith("Cezve");

    private InvisibleHeap() {}

    /** Whether this VM has an invisible heap. */
    public static boolean isSupported() {
        return IS_SUPPORTED;
    }

    /**
     * Hides an object and all that it leads to. The graph ends at objects that are hidden already, and at classes,
     * class loaders, threads and {@link java.lang.ref.Reference}s, which stay with the collector.
     *
     * @return the number of bytes that were hidden
     * @throws OutOfMemoryError if the graph does not fit within {@code -XX:MaxInvisibleHeapSize}; nothing is hidden
     */
    public static long hide(Object root) {
        Objects.requireNonNull(root, "root");
        return IS_SUPPORTED ? hide0(root) : 0;
    }

    /**
     * Returns to the collector every object that was hidden by the same call as this one, and frees those of them that
     * are no longer reachable. Does nothing if the object is not hidden.
     *
     * @return the number of bytes that were still reachable
     * @throws OutOfMemoryError if the heap has no room for them; the graph stays hidden
     */
    public static long reveal(Object member) {
        Objects.requireNonNull(member, "member");
        return IS_SUPPORTED ? reveal0(member) : 0;
    }

    /** Whether the object is hidden. */
    public static boolean contains(Object object) {
        return IS_SUPPORTED && contains0(object);
    }

    /** The size of all hidden graphs, which does not count towards {@code -Xmx}. */
    public static long usedBytes() {
        return IS_SUPPORTED ? usedBytes0() : 0;
    }

    private static native long hide0(Object root);

    private static native long reveal0(Object member);

    private static native boolean contains0(Object object);

    private static native long usedBytes0();
}
