package compiler;

import static support.Check.*;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

// A code cache that is far too small evicts again and again, under running frames and under a native call.
// flags: -XX:ReservedCodeCacheSize=1m -XX:QuickThreshold=2 -XX:FullThreshold=20 -Xbatch
// skip in gc-stress: too slow
public class FullCodeCache {
    static volatile boolean done;

    static String work(int seed) {
        String text = IntStream.range(seed, seed + 20).mapToObj(value -> String.format("%x:%.1f", value, value / 2.0))
                .sorted().collect(Collectors.joining(","));
        return text.replaceAll("([0-9a-f]+):([0-9.]+)", "$2=$1") + java.time.LocalDate.ofEpochDay(seed)
                + new java.math.BigDecimal(seed).sqrt(java.math.MathContext.DECIMAL64);
    }

    public static void main(String[] arguments) throws Throwable {
        Thread sleeper = start(() -> {
            for (int round = 0; !done; round++) Thread.sleep(round < 10 ? 0 : 50);
        });
        String expected = work(1000);
        for (int round = 0; round < 400; round++) equal(expected, work(1000));
        done = true;
        sleeper.join();
    }
}
