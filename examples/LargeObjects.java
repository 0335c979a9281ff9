/*
 * An object that is larger than eden, or than PretenureSizeThreshold, starts in the old generation. Under G1, one that
 * is larger than half a region gets regions of its own.
 *
 * $ java -XX:+UseSerialGC -Xmn40m LargeObjects.java
 *   4 MB went to Eden Space
 * $ java -XX:+UseSerialGC -Xmn40m -XX:PretenureSizeThreshold=3m LargeObjects.java
 *   4 MB went to Tenured Gen
 * $ java -XX:+UseG1GC -XX:G1HeapRegionSize=1m LargeObjects.java
 *   went to G1 Old Gen
 */
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.List;

public class LargeObjects {
    static byte[] large;

    public static void main(String[] arguments) {
        List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
        System.gc();
        long[] before = pools.stream().mapToLong(pool -> pool.getUsage().getUsed()).toArray();
        large = new byte[4 << 20];
        for (int index = 0; index < before.length; index++) {
            long megabytes = pools.get(index).getUsage().getUsed() - before[index] >> 20;
            if (megabytes >= 4) System.out.println(megabytes + " MB went to " + pools.get(index).getName());
        }
    }
}
