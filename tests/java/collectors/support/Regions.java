package collectors.support;

import static collectors.support.Collectors.*;
import static support.Check.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jdk.internal.misc.Unsafe;

/** Experiments on G1, with regions of 1 MB. */
public final class Regions {
    /** Every region keeps a quarter of its objects, so only evacuating it can free it. */
    static void mixed() throws InterruptedException {
        int[][] pieces = pieces(24);
        System.gc();
        long before = oldUsed(), fulls = OLD.getCollectionCount();
        Random random = new Random(1);
        for (int index = 0; index < pieces.length; index++)
            if (random.nextInt(4) > 0) pieces[index] = null;
        eventually(() -> {
            fillEden();
            return oldUsed() < before / 2;
        });
        equal(fulls, OLD.getCollectionCount());
        that(OLD_POOL.getCollectionUsage().getUsed() < before / 2);
        that(areIntact(pieces));
    }

    /** The regions of the first half are nearly all garbage, and those of the second half mostly alive. */
    static void garbageFirst() throws InterruptedException {
        int[][] pieces = pieces(24);
        System.gc();
        for (int index = 0; index < pieces.length; index++)
            if (index < pieces.length / 2 ? index % 16 > 0 : index % 4 == 0) pieces[index] = null;
        long before = oldUsed();
        eventually(() -> {
            fillEden();
            return oldUsed() < before - MB;
        });
        // Two regions of the second half would give half a megabyte.
        that(oldUsed() > before - 8 * MB && areIntact(pieces));
    }

    static void humongous() {
        long before = oldUsed();
        sink = new byte[MB / 2 - KB];
        equal(before, oldUsed());
        Object[] kept = new Object[MB / Unsafe.ARRAY_OBJECT_INDEX_SCALE];
        equal(before + 2 * MB, oldUsed());

        // Those that die at once need neither marking nor compaction.
        for (int index = 0; index < 100; index++) {
            Object[] dropped = new Object[2 * kept.length];
            dropped[index] = kept[index * 1000] = piece(index);
            sink = dropped;
            sink = null;
        }
        // Nor do arrays of primitives that have outlived a few pauses.
        for (int index = 0; index < 30; index++) {
            byte[] bytes = new byte[MB];
            bytes[index] = 1;
            kept[1 + index % 3] = bytes;
            bytes = null;
            fillEden();
        }
        equal(0, OLD.getCollectionCount());
        for (int index = 0; index < 100; index++) equal(piece(index), kept[index * 1000]);
        for (int index = 27; index < 30; index++) equal(1, ((byte[]) kept[1 + index % 3])[index]);
    }

    /** Every other region is free, and the array needs most of them side by side. */
    static void fragments() {
        List<Object[]> arrays = new ArrayList<>();
        thrown(OutOfMemoryError.class, () -> {
            for (int index = 0; ; index++) {
                Object[] array = new Object[MB / 6];
                array[array.length - 1] = piece(index);
                arrays.add(array);
            }
        });
        for (int index = 0; index < arrays.size(); index += 2) arrays.set(index, null);
        sink = new byte[arrays.size() / 3 * MB];
        for (int index = 1; index < arrays.size(); index += 2) equal(piece(index), arrays.get(index)[MB / 6 - 1]);
    }

    static void churn() {
        int[][] pieces = pieces(8);
        Random random = new Random(1);
        for (int step = 0; step < 60_000; step++) {
            int index = random.nextInt(pieces.length);
            pieces[index] = piece(index);
        }
        that(areIntact(pieces));
    }

    /** Everything survives, so a pause is as long as eden is large. Prints whether eden has stayed small. */
    static void goal() {
        Object[] chain = null;
        for (int link = 0; link < 3_000_000; link++) chain = new Object[] {chain};
        sink = chain;
        System.out.println(YOUNG.getCollectionCount() > 12 ? "many small pauses" : "few large pauses");
    }

    static long residentBytes() throws IOException {
        return 4096 * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
    }

    /** A process that has fallen quiet gives its garbage's pages back. Asking often would keep it busy. */
    static void quiet() throws Exception {
        sink = pieces(48);
        long before = residentBytes();
        sink = null;
        for (int second = 0; second < 60 && residentBytes() > before - 24 * MB; second++) Thread.sleep(1000);
        that(residentBytes() <= before - 24 * MB);
    }

    public static void main(String[] arguments) throws Throwable {
        Regions.class.getDeclaredMethod(arguments[0]).invoke(null);
    }
}
