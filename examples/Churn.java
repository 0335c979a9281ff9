/*
 * A cache whose entries live long enough to be promoted, and then die. Each collector's log shows how it deals with the
 * old generation. Serial and Parallel make a full collection when the old one could not take the usual promotion; CMS
 * marks and sweeps it while the program runs; G1 marks it likewise, and then evacuates the emptiest regions.
 *
 * $ java -XX:+UseSerialGC -Xmx64m -verbose:gc Churn.java
 *   Pause Young (Allocation Failure)
 *   Pause Full (Promotion Guarantee Failed)
 * $ java -XX:+UseParallelGC -Xmx64m -Xlog:gc* Churn.java
 *   PSYoungGen
 * $ java -XX:+UseConcMarkSweepGC -Xmx128m -XX:CMSInitiatingOccupancyFraction=30 -verbose:gc Churn.java
 *   Pause Initial Mark
 * $ java -XX:+UseG1GC -Xmx96m -verbose:gc Churn.java
 *   Pause Young (Concurrent Start)
 */
import java.util.Random;

public class Churn {
    public static void main(String[] arguments) {
        byte[][] cache = new byte[25_000][];
        Random random = new Random(1);
        for (int round = 0; round < 400_000; round++) cache[random.nextInt(cache.length)] = new byte[1000];
    }
}
