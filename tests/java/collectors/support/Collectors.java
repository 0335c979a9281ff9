package collectors.support;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/** The collector in use, as the management beans show it. */
public final class Collectors {
    public static final int KB = 1024, MB = 1024 * KB;

    public static final GarbageCollectorMXBean YOUNG = ManagementFactory.getGarbageCollectorMXBeans().get(0);
    public static final GarbageCollectorMXBean OLD = ManagementFactory.getGarbageCollectorMXBeans().get(1);
    public static final MemoryPoolMXBean EDEN_POOL = pool("Eden Space"), OLD_POOL = pool(" Gen");

    public static volatile Object sink;

    private Collectors() {}

    private static MemoryPoolMXBean pool(String ending) {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().endsWith(ending)) return pool;
        throw new AssertionError(ending);
    }

    public static long oldUsed() { return OLD_POOL.getUsage().getUsed(); }

    public static void fillEden() {
        for (long before = edenUsed(), now; (now = edenUsed()) >= before; before = now) sink = new byte[16 * KB];
    }

    private static long edenUsed() { return EDEN_POOL.getUsage().getUsed(); }

    /** Pieces of 1 KB, each of which knows its index. */
    public static int[][] pieces(int megabytes) {
        int[][] pieces = new int[megabytes * KB][];
        for (int index = 0; index < pieces.length; index++) pieces[index] = piece(index);
        return pieces;
    }

    public static int[] piece(int index) {
        int[] piece = new int[KB / Integer.BYTES - 3];
        piece[0] = piece[piece.length - 1] = index;
        return piece;
    }

    public static boolean areIntact(int[][] pieces) {
        for (int index = 0; index < pieces.length; index++) {
            int[] piece = pieces[index];
            if (piece != null && (piece[0] != index || piece[piece.length - 1] != index)) return false;
        }
        return true;
    }
}
