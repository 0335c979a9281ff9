import static harness.Samples.*;
import static harness.Sweep.*;
import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Streams, Optional, boxes, type tests and calls with many receivers. */
public class Streaming {
    record Sale(String product, int region, double amount) {}

    interface Named {}

    abstract static class Node implements IntSupplier {
        abstract int weight();
    }

    static final class Leaf extends Node implements Named {
        int weight() { return 1; }
        public int getAsInt() { return 2; }
    }

    static final class Branch extends Node {
        int weight() { return 3; }
        public int getAsInt() { return 4; }
    }

    static final class Root extends Node implements Named {
        int weight() { return 5; }
        public int getAsInt() { return 6; }
    }

    static final class Stump extends Node {
        int weight() { return 7; }
        public int getAsInt() { return 8; }
    }

    static int kindOf(Object value) {
        if (value instanceof Integer number) return number;
        if (value instanceof CharSequence text) return text.length();
        if (value instanceof Collection<?> collection) return collection.size();
        return value instanceof int[] ? 1 : value instanceof Named ? 2 : 3;
    }

    public static void main(String[] arguments) throws Throwable {
        List<Sale> sales = List.of(
                table(Sale[]::new, random -> new Sale(word('a', 1, 2), random.nextInt(8), random.nextInt(900))));
        List<Sale> few = new ArrayList<>(sales.subList(0, 4));
        int[] numbers = numbers(TABLE_SIZE);
        time("range, map and sum",
                i -> IntStream.range(0, 256).map(each -> each * each).filter(each -> each % 3 == 0).sum());
        time("filter, map and toList",
                i -> sales.stream().filter(sale -> sale.amount > 300).map(Sale::product).collect(toList()).size());
        time("a stream of four",
                i -> few.stream().filter(sale -> sale.region != (i & 7)).map(Sale::product).toList().size());
        time("anyMatch of four", i -> few.stream().anyMatch(sale -> sale.region == (i & 7)) ? 1 : 0);
        time("sum of doubles", i -> (long) sales.stream().mapToDouble(Sale::amount).sum());
        time("groupingBy", i -> sales.stream().collect(groupingBy(Sale::region, summingDouble(Sale::amount))).size());
        time("toMap", i -> sales.stream().collect(toMap(Sale::product, Sale::amount, Double::sum)).size());
        time("joining", i -> keep(sales.stream().map(Sale::product).collect(joining(", "))));
        time("sorted and limit",
                i -> sales.stream().sorted(Comparator.comparing(Sale::amount).reversed()).limit(5).toList().size());
        time("distinct", i -> sales.stream().map(Sale::product).distinct().count());
        time("flatMap", i -> few.stream().flatMap(sale -> few.stream()).mapToInt(Sale::region).sum());
        time("boxed and reduce", i -> Arrays.stream(numbers).boxed().reduce(0, Integer::sum));
        time("iterate", i -> Stream.iterate(1L, each -> each * 3 % 1001).limit(100).max(Long::compare).orElseThrow());
        time("Optional", i -> Optional.of(sales.get(i & 255)).filter(sale -> sale.region > 2).map(Sale::amount)
                .orElse(0.0).longValue());

        time("box an int", i -> keep(pick(numbers, i), i));
        time("box a double", i -> keep(i * 0.5, i));
        time("box a char", i -> keep((char) (i & 255), i));
        time("sum in a box", i -> {
            Long sum = 0L;
            for (int number : numbers) sum += number;
            return sum;
        });

        Node[] nodes = {new Leaf(), new Branch(), new Root(), new Stump()};
        IntSupplier[] suppliers = Arrays.copyOf(nodes, 4, IntSupplier[].class);
        Object[] values = {1, "two", few, numbers, nodes[0], nodes[1], 2.5, new StringBuilder()}, slots = new Named[1];
        time("virtual call of four classes", i -> nodes[i & 3].weight());
        time("interface call of four classes", i -> suppliers[i & 3].getAsInt());
        time("instanceof chain", i -> kindOf(values[i & 7]));
        time("store into an array of an interface", i -> keep(slots[0] = nodes[i & 2], i));
        time("equals and hashCode of several classes",
                i -> values[i & 1].hashCode() + (values[i & 7].equals(values[6]) ? 1 : 0));
    }
}
