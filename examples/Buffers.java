/*
 * A thread allocates by moving a pointer in a buffer of its own, so eden's use rises a buffer at a time.
 *
 * $ java -XX:TLABSize=64k Buffers.java
 *   Eden's use rose by 64 KB
 * $ java -XX:-UseTLAB Buffers.java
 *   Eden's use rose by 0 KB
 */
public class Buffers {
    static Object latest;

    static long nextRise() {
        long before = Runtime.getRuntime().freeMemory(), now;
        do latest = new Object();
        while ((now = Runtime.getRuntime().freeMemory()) == before);
        return before - now;
    }

    public static void main(String[] arguments) {
        System.gc();
        nextRise();
        long rise = nextRise();
        System.out.println("Eden's use rose by " + (rise + 512) / 1024 + " KB at once");
    }
}
