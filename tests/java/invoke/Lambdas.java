package invoke;

import static support.Check.*;

import java.io.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** What javac builds on invokedynamic: lambdas, concatenation, and the methods of records. */
public class Lambdas {
    record Point(int x, double y, String name) {}

    static String concatenate(byte small, char letter, long large, float single, boolean flag, Object object) {
        return "<" + small + letter + large + "\u0001" + single + flag + object + ">";
    }

    static Supplier<String> constant() { return () -> "constant"; }

    static Object roundTrip(Object object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
            stream.writeObject(object);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < HOT; round++) {
            long captured = round;
            double half = 0.5;
            IntToDoubleFunction capturing = value -> value + captured + half;
            equal(round + 1.5, capturing.applyAsDouble(1));
            Function<String, Integer> boxing = String::length;
            IntFunction<int[]> constructor = int[]::new;
            equal(3, constructor.apply(boxing.apply("abc")).length);
            same(constant(), constant());
        }
        hot(() -> equal("<-1€9000000000\u00011.5truenull>",
            concatenate((byte) -1, '€', 9000000000L, 1.5f, true, null)));

        Point point = new Point(1, Double.NaN, "p");
        hot(() -> that(point.equals(new Point(1, Double.NaN, "p")) && !point.equals(new Point(2, 0, null))));
        equal("Point[x=1, y=NaN, name=p]", point.toString());
        equal(point.hashCode(), new Point(1, Double.NaN, "p").hashCode());

        Map<Integer, Long> lengths = IntStream.range(0, HOT).mapToObj(Integer::toString).filter(Objects::nonNull)
            .collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting()));
        equal("{1=10, 2=90, 3=900, 4=9000, 5=2000}", lengths.toString());

        int seven = arguments.length + 7;
        equal(7, ((IntSupplier) roundTrip((IntSupplier & Serializable) () -> seven)).getAsInt());
    }
}
