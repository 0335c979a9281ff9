/*
 * The heap is a young generation, of eden and two survivor spaces, and an old one. NewRatio and SurvivorRatio divide
 * it. The collector names the pools.
 *
 * $ java -XX:+UseSerialGC -Xms60m -Xmx60m -XX:NewRatio=2 -XX:SurvivorRatio=8 Generations.java
 *   Eden Space: 16 MB
 *   Survivor Space: 2 MB
 *   Tenured Gen: 40 MB
 * $ java -XX:+UseParNewGC Generations.java
 *   Par Eden Space
 */
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;

public class Generations {
    public static void main(String[] arguments) {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getType() == MemoryType.HEAP)
                System.out.printf("%s: %d MB%n", pool.getName(), pool.getUsage().getCommitted() >> 20);
    }
}
