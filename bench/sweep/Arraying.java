import static harness.Samples.*;
import static harness.Sweep.*;

import java.util.Arrays;
import java.util.Comparator;

/** Allocating, copying, filling, comparing and sorting arrays; and cloning. */
public class Arraying {
    static class Shape implements Cloneable {
        int x = 1, y = 2;
        String name = "shape";

        Shape copy() throws CloneNotSupportedException {
            return (Shape) clone();
        }
    }

    static class Circle extends Shape {
        double radius;
    }

    static class Box extends Shape {
        long width, height;
    }

    static void ofLength(int length) throws Throwable {
        String size = " " + length;
        int[] ints = RANDOM.ints(length).toArray(), other = ints.clone();
        byte[] bytes = bytes(length);
        String[] strings = new String[length];
        Arrays.setAll(strings, index -> word('a', 3, 12));
        Object[] objects = Arrays.copyOf(strings, length, Object[].class), target = new Object[length];

        time("new int[]" + size, i -> keep(new int[length + (i & 1)], i));
        time("new Object[]" + size, i -> keep(new Object[length + (i & 1)], i));
        time("clone ints" + size, i -> keep(ints.clone(), i));
        time("clone references" + size, i -> keep(strings.clone(), i));
        time("copyOf bytes" + size, i -> keep(Arrays.copyOf(bytes, 2 * length), i));
        time("copyOf references" + size, i -> keep(Arrays.copyOf(objects, length + length / 2), i));
        time("equals" + size, i -> Arrays.equals(ints, other) ? i : 0);
        time("arraycopy ints" + size, i -> {
            System.arraycopy(ints, 0, other, i & 1, length - 1);
            return other[1];
        });
        time("arraycopy references" + size, i -> {
            System.arraycopy(objects, 0, target, i & 1, length - 1);
            return i;
        });
        time("arraycopy with checks" + size, i -> {
            System.arraycopy(objects, 0, strings, 0, length);
            return i;
        });
        time("fill" + size, i -> {
            Arrays.fill(other, i);
            return other[1];
        });
    }

    static long sorted(int[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }

    public static void main(String[] arguments) throws Throwable {
        for (int length : new int[] {10, 500, 100_000}) ofLength(length);
        time("new byte[] of 8 MB", i -> keep(new byte[8 << 20], i));
        time("new int[4][4]", i -> keep(new int[4][4], i));
        time("new int[20][20]", i -> keep(new int[20 + (i & 1)][20], i));
        time("new double[300][300]", i -> keep(new double[300][300], i));
        time("new byte[10][10][10]", i -> keep(new byte[10][10][10], i));

        Shape[] shapes = {new Shape(), new Circle(), new Box(), new Circle()};
        time("clone of several classes", i -> keep(shapes[i & 3].copy(), i));

        int[] few = RANDOM.ints(30).toArray(), many = RANDOM.ints(10_000).toArray(), ordered = many.clone();
        double[] doubles = RANDOM.doubles(10_000).toArray();
        String[] words = words('a');
        Arrays.sort(ordered);
        for (int length : new int[] {3, 7, 30})
            time("sort " + length + " ints", i -> sorted(Arrays.copyOfRange(many, i & 8191, (i & 8191) + length)));
        time("sort ints that are in order", i -> sorted(ordered));
        time("sort 10,000 ints", i -> sorted(many.clone()));
        time("sort 10,000 doubles", i -> {
            double[] copy = doubles.clone();
            Arrays.sort(copy);
            return (long) (copy[5000] * 1e9);
        });
        time("sort strings", i -> {
            String[] copy = words.clone();
            Arrays.sort(copy);
            return copy[9].length();
        });
        time("sort with a comparator", i -> {
            String[] copy = words.clone();
            Arrays.sort(copy, Comparator.comparingInt(String::length).thenComparing(Comparator.reverseOrder()));
            return copy[9].length();
        });
        time("binarySearch", i -> Arrays.binarySearch(ordered, many[i & 8191]));
        time("hashCode of ints", i -> Arrays.hashCode(few));
        time("toString of ints", i -> keep(Arrays.toString(few)));
    }
}
