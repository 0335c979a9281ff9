import java.util.*;
import java.util.stream.*;

/** Everyday Java: strings, records, collections and streams turn lines of text into a report. */
public class Orders {
    record Order(String customer, String product, int cents) {
        static Order parse(String line) {
            String[] fields = line.split(",");
            return new Order(fields[0], fields[1].toUpperCase(Locale.ROOT), Integer.parseInt(fields[2]));
        }
    }

    static String line(Random random) {
        return "customer" + random.nextInt(2000) + ",product" + random.nextInt(50) + "," + random.nextInt(10_000);
    }

    static String report(List<String> lines) {
        Map<String, Integer> spending = lines.stream()
            .map(Order::parse)
            .filter(order -> !order.product().endsWith("7"))
            .collect(Collectors.groupingBy(Order::customer, Collectors.summingInt(Order::cents)));
        return spending.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
            .limit(20)
            .map(entry -> entry.getKey() + " spent " + entry.getValue())
            .collect(Collectors.joining("\n"));
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        int digest = 0;
        for (int day = 0; day < 150; day++)
            digest = digest * 31 + report(Stream.generate(() -> line(random)).limit(20_000).toList()).hashCode();
        System.out.println(digest);
    }
}
