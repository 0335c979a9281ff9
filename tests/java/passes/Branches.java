package passes;

import static support.Check.*;

import java.util.Arrays;
import java.util.Random;

/** Branches that data decides, which are joined, reordered or replaced by selections. */
public class Branches {
    // IR selections: store_if before 0, after 2
    static int partition(int[] array, int pivot) {
        int low = 0;
        for (int index = 0; index < array.length; index++) {
            if (array[index] < pivot) {
                int other = array[low];
                array[low++] = array[index];
                array[index] = other;
            }
        }
        return low;
    }

    // IR selections: store_if before 0, after 1
    static int keepOdd(int[] from, byte[] to) {
        int count = 0;
        for (int value : from) if ((value & 1) != 0) to[count++] = (byte) value;
        return count;
    }

    // IR selections: store_if before 0, after 0
    static int keepEveryOther(int[] from, int[] to) {
        int count = 0;
        for (int index = 0; index < from.length; index++) if ((index & 1) != 0) to[count++] = index;
        return count;
    }

    // IR selections: select before 0, after 3
    static void merge(int[] left, int[] right, int[] to) {
        for (int first = 0, second = 0, count = 0; first < left.length && second < right.length;) {
            int one = left[first], other = right[second];
            if (one <= other) {
                to[count] = one;
                first++;
            } else {
                to[count] = other;
                second++;
            }
            count++;
        }
    }

    // The branch alone keeps the index within bounds.
    static int sumOfThoseWithin(int[] indices, int[] table) {
        int sum = 0;
        for (int index : indices) if ((index & Integer.MAX_VALUE) < table.length) sum += table[index & Integer.MAX_VALUE];
        return sum;
    }

    // IR selections: branch before 1, after 0
    static double chosen(double left, double right, double ifLess, double otherwise) {
        return left < right ? ifLess : otherwise;
    }

    static float chosenUnlessGreater(float left, float right) { return !(left > right) ? left : right; }

    // IR conjunctions: branch before 2, after 1
    static int letter(int code) { return code >= 'a' && code <= 'z' ? code / 3 : 0; }

    // IR conjunctions: branch before 3, after 1
    static int inCorner(double x, double y, int z) { return x < 0.5 && y < 0.5 && z < 0 ? z / 3 : 1; }

    record Node(int key, Node left, Node right) {
        static Node of(int[] sorted, int from, int to) {
            int middle = (from + to) / 2;
            return from == to ? null : new Node(sorted[middle], of(sorted, from, middle), of(sorted, middle + 1, to));
        }
    }

    // IR selections: select before 0, after 1
    static boolean contains(Node node, int key) {
        while (node != null) {
            if (key < node.key) node = node.left;
            else if (key > node.key) node = node.right;
            else return true;
        }
        return false;
    }

    // IR selections: select before 0, after 1
    static boolean containsButNotYet(Node node, int key) {
        while (node != null) {
            if (key > node.key) node = node.right;
            else if (key != node.key) node = node.left;
            else return true;
        }
        return false;
    }

    // IR dead-code: select before 2, after 0
    static int ifBefore(long left, long right) { return Long.compare(left, right) < 0 ? (int) left / 3 : 0; }

    static int order(double left, double right) { return Double.compare(left, right); }

    static int cheapestPath(int[] row, int[] above) {
        for (int index = 1; index < row.length; index++)
            row[index] = Math.min(Math.min(above[index] + 1, row[index - 1] + 1), above[index - 1]);
        return row[row.length - 1];
    }

    static final Random RANDOM = new Random(1);

    static void checkArrays() {
        int[] numbers = RANDOM.ints(16, 0, 100).toArray(), sorted = numbers.clone(), parted = numbers.clone();
        Arrays.sort(sorted);
        int low = partition(parted, 50);
        Arrays.sort(parted, 0, low);
        Arrays.sort(parted, low, parted.length);
        that(Arrays.equals(sorted, parted));

        int[] odd = Arrays.stream(numbers).filter(value -> value % 2 != 0).toArray();
        byte[] kept = new byte[odd.length];  // So that the arm that is not taken would fail at the end.
        equal(odd.length, keepOdd(numbers, kept));
        equal(Arrays.toString(odd), Arrays.toString(kept));
        equal(8, keepEveryOther(numbers, new int[8]));
        equal(Arrays.stream(numbers).filter(value -> value < 50).count(), (long) sumOfThoseWithin(numbers, ONES));

        int[] left = Arrays.copyOf(numbers, 9), right = Arrays.copyOfRange(numbers, 8, 17), merged = new int[17];
        left[8] = right[8] = 100;
        Arrays.sort(left);
        Arrays.sort(right);
        merge(left, right, merged);
        that(Arrays.equals(sorted, Arrays.copyOf(merged, 16)));
    }

    static final int[] ONES = Arrays.stream(new int[50]).map(zero -> 1).toArray();
    static final Node EVEN = Node.of(java.util.stream.IntStream.range(0, 63).map(n -> 2 * n).toArray(), 0, 63);

    static void checkScalars() {
        double x = RANDOM.nextDouble(), y = RANDOM.nextDouble();
        int z = RANDOM.nextInt(), key = RANDOM.nextInt(126);
        equal(Math.min(x, y), chosen(x, y, x, y));
        equal(Math.min((float) x, (float) y), chosenUnlessGreater((float) x, (float) y));
        equal(Character.isLowerCase(key + 40) && key < 87 ? (key + 40) / 3 : 0, letter(key + 40));
        equal(Math.max(x, y) < 0.5 & z < 0 ? z / 3 : 1, inCorner(x, y, z));
        equal(key % 2 == 0, contains(EVEN, key));
        that(!containsButNotYet(EVEN, key | 1));
        equal(z < key ? z / 3 : 0, ifBefore(z, key));
        equal((int) Math.signum(x - y), order(x, y));
        equal(4, cheapestPath(new int[] {0, 0, 0, 0, 0}, new int[] {9, 9, 9, 9, 9}));
        equal(3, cheapestPath(new int[] {9, 0, 0, 0, 0}, new int[] {9, 1, 9, 9, 9}));
    }

    public static void main(String[] arguments) throws Throwable {
        hot(() -> {
            checkArrays();
            checkScalars();
        });
        byte[] tooShort = new byte[1];
        thrown(ArrayIndexOutOfBoundsException.class, () -> keepOdd(new int[] {2, 3, 4, 5}, tooShort));
        equal(3, (int) tooShort[0]);
        equal(0, keepOdd(new int[] {2, 4}, null));
        equal(1, sumOfThoseWithin(new int[] {Integer.MAX_VALUE, 1, 1 << 28}, ONES));
        equal(2.0, chosen(Double.NaN, 0, 1, 2));
        equal(2.0, chosen(-0.0, 0.0, 1, 2));
        that(Float.isNaN(chosenUnlessGreater(Float.NaN, 1)));
        equal(0, letter(Integer.MIN_VALUE + 'a') + letter('a' - 1) + letter('z' + 1));
        equal(1, inCorner(Double.NaN, 0, -9));
        that(containsButNotYet(EVEN, 4));
        equal(-1, order(-0.0, 0.0));
        equal(1, order(Double.NaN, Double.POSITIVE_INFINITY));
        equal(0, order(Double.NaN, Double.NaN));
    }
}
