package compiler;

import static support.Check.*;

import java.util.Arrays;

/** The small cases that full code handles in line, at their edges and beyond them. */
public class Shortcuts {
    static class Base implements Cloneable {
        long wide = -5;
        Object link = "link";

        Base copy() throws CloneNotSupportedException { return (Base) clone(); }
    }

    static final class Derived extends Base {
        boolean flag = true;
        char letter = '\uffee';
    }

    static void clones() throws CloneNotSupportedException {
        Derived original = new Derived(), copy = (Derived) original.copy();
        original.wide++;
        that(copy != original && copy.wide == -5 && copy.link == "link" && copy.flag && copy.letter == '\uffee');
        boolean[] flags = {false, true, false};
        flags[0] = true;
        that(Arrays.equals(new boolean[] {true, true, false}, flags.clone()));
        equal(Thread.State.BLOCKED, Thread.State.values()[2]);
    }

    static void moveThree(int[] from, int start, int[] to, int end) { System.arraycopy(from, start, to, end, 3); }

    static void shortCopies() throws Throwable {
        hot(() -> {
            int[] values = {1, 2, 3, 4};
            moveThree(values, 0, values, 1);
            that(Arrays.equals(new int[] {1, 1, 2, 3}, values));
        });
        int[] target = new int[4];
        for (int start : new int[] {2, -1, Integer.MAX_VALUE})
            thrown(ArrayIndexOutOfBoundsException.class, () -> moveThree(new int[] {1, 2, 3, 4}, 0, target, start));
        that(Arrays.equals(new int[4], target));
    }

    static long[][] matrix(int columns) { return new long[3][columns]; }

    static void matrices() throws Throwable {
        hot(() -> that(matrix(2)[2].length == 2 && matrix(0).length == 3));
        long[][] rows = matrix(1);
        that(rows[0] != rows[1]);
        thrown(NegativeArraySizeException.class, () -> matrix(-1));
    }

    static void extrema() {
        double[] ordered = {Double.NEGATIVE_INFINITY, -1, -0.0, 0.0, Double.MIN_VALUE, Double.POSITIVE_INFINITY};
        for (int left = 0; left < ordered.length; left++) {
            for (int right = 0; right < ordered.length; right++) {
                double low = ordered[Math.min(left, right)], high = ordered[Math.max(left, right)];
                equal(0, Double.compare(low, Math.min(ordered[left], ordered[right])));
                equal(0, Float.compare((float) high, Math.max((float) ordered[left], (float) ordered[right])));
            }
            that(Double.isNaN(Math.max(ordered[left], Double.NaN)) && Double.isNaN(Math.min(Double.NaN, ordered[left])));
        }
    }

    static void shortTexts() {
        for (int length = 0; length <= 18; length++) {
            char[] letters = "abcdefghijklmnopqr".substring(0, length).toCharArray();
            String text = new String(letters);
            that(text.equals(new String(letters)) && !text.equals(text + '\0'));
            for (int at = 0; at < length; letters[at++]--) {
                letters[at]++;
                that(!text.equals(new String(letters)));
            }
        }
    }

    static void capacities() {
        equal("a rather long constant 7", new StringBuilder().append("a rather long constant ").append(7).toString());
        equal(34, new StringBuilder().append("a rather long constant ").append(7).capacity());
    }

    static Throwable seen;

    static int quotientAt(Object values, int index) {
        try {
            return 12 / ((int[]) values)[index];
        } catch (NullPointerException ignored) {
            return -1;
        } catch (ArithmeticException kept) {
            seen = kept;
            return -2;
        } catch (ClassCastException | IndexOutOfBoundsException ignored) {
            return -3;
        }
    }

    static void ignoredExceptions() {
        int[] values = {4, 0};
        seen = null;
        equal(3, quotientAt(values, 0));
        equal(-1, quotientAt(null, 0));
        equal(-2, quotientAt(values, 1));
        equal("/ by zero", seen.getMessage());
        equal(-3, quotientAt(values, 2));
        equal(-3, quotientAt("text", 0));
    }

    static int quotient(int[] values, int index) {
        try {
            return 12 / values[index];
        } catch (ArithmeticException ignored) {
            return -2;
        }
    }

    static synchronized int lockedQuotient(int[] values, int index) { return quotient(values, index); }

    static int finishedQuotient(int[] values, int index) {
        try {
            return quotient(values, index);
        } finally {
            values[1]++;
        }
    }

    /** The result tells how far the method came, and so whether the handler has its own method's variables. */
    static int ignoreInCaller(int way, int[] values, int index) {
        int progress = 100;
        try {
            progress += quotient(new int[] {3}, 0);
            progress += way == 0 ? quotient(values, index)
                      : way == 1 ? lockedQuotient(values, index) : finishedQuotient(values, index);
            return progress;
        } catch (IndexOutOfBoundsException ignored) {
            return -progress;
        } catch (NullPointerException kept) {
            seen = kept;
            return 0;
        }
    }

    static void exceptionsIgnoredByCallers() {
        for (int way = 0; way < 3; way++) {
            int[] values = {4, 0};
            seen = null;
            equal(102, ignoreInCaller(way, values, 1));
            equal(107, ignoreInCaller(way, values, 0));
            equal(-104, ignoreInCaller(way, values, 2));
            equal(way == 2 ? 3 : 0, values[1]);
            equal(0, ignoreInCaller(way, null, 0));
            equal(way == 2 ? "finishedQuotient" : "quotient", seen.getStackTrace()[0].getMethodName());
            that(!Thread.holdsLock(Shortcuts.class));
        }
    }

    public static void main(String[] arguments) throws Throwable {
        shortCopies();
        matrices();
        hot(Shortcuts::clones);
        hot(Shortcuts::capacities);
        hot(Shortcuts::ignoredExceptions);
        hot(Shortcuts::exceptionsIgnoredByCallers);
        for (int round = 0; round < 300; round++) {
            extrema();
            shortTexts();
        }
    }
}
