import static harness.Sweep.*;

import java.util.*;
import java.util.stream.IntStream;

/** The interpreter alone. */
// flags: -Xint
public class Interpreter {
    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    public static void main(String[] arguments) throws Throwable {
        int[] numbers = new Random(1).ints(1000).toArray();
        time("calls", i -> fibonacci(15));
        time("sort 1,000 ints", i -> {
            int[] copy = numbers.clone();
            Arrays.sort(copy);
            return copy[i % 1000];
        });
        time("floating point", i -> {
            double sum = 0;
            for (int step = 1; step < 1000; step++) sum += Math.sqrt(step) / (step + 0.5);
            return (long) sum;
        });
        time("map of 100 strings", i -> {
            Map<String, Integer> map = new HashMap<>();
            for (int key = 0; key < 100; key++) map.put("key" + key, key);
            return map.size();
        });
        time("stream of 100",
             i -> IntStream.range(0, 100).boxed().filter(n -> n % 3 == 0).map(n -> n * n).toList().size());
        time("locks", i -> new StringBuffer().append('a').append(i & 7).append("text").length());
    }
}
