import java.util.stream.IntStream;

/*
 * Says which VM it runs on, and shows a computation getting faster as that VM compiles it.
 *
 * $ java Tour.java
 *   on Cezve 64-Bit Server VM
 *   round 5: Flight[start=26623, steps=307]
 */
public class Tour {
    record Flight(int start, int steps) {}

    /** Follows the Collatz sequence down to 1. */
    static Flight fly(int start) {
        int steps = 0;
        for (long height = start; height != 1; steps++) height = height % 2 == 0 ? height / 2 : 3 * height + 1;
        return new Flight(start, steps);
    }

    static Flight longestFlight(int limit) {
        return IntStream.range(1, limit)
            .mapToObj(Tour::fly)
            .reduce((best, next) -> next.steps() > best.steps() ? next : best)
            .orElseThrow();
    }

    public static void main(String[] arguments) {
        System.out.printf("Java %s on %s%n", Runtime.version(), System.getProperty("java.vm.name"));
        for (int round = 1; round <= 5; round++) {
            long start = System.nanoTime();
            Flight longest = longestFlight(30_000);
            System.out.printf("round %d: %s in %.1f ms%n", round, longest, (System.nanoTime() - start) / 1e6);
        }
    }
}
