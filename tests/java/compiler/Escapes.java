package compiler;

import static support.Check.*;

/** Objects that a compiler may dissolve must reappear whole, with their identity and locks, when they escape. */
// flags: -Xbatch
public class Escapes {
    static final class Cell {
        long value;
        Cell other;
        double[] samples;
    }

    static Cell escaped;

    static long cycle(int value, boolean escapes) {
        Cell first = new Cell(), second = new Cell();
        first.other = second;
        second.other = first;
        first.samples = second.samples = new double[] {value, 0.5};
        synchronized (first) {
            second.value = value;
            if (escapes) {
                escaped = second;
                that(Thread.holdsLock(escaped.other));
            }
            first.value = second.value + 1;
        }
        return first.value + (long) second.samples[0];
    }

    static long merged(int value) {
        Cell left = new Cell(), right = new Cell();
        Cell chosen = value % 2 == 0 ? left : right;
        chosen.value = value;
        return left.value - right.value;
    }

    static long carried(int count) {
        Cell cell = new Cell();
        for (int index = 0; index < count; index++) {
            Cell next = new Cell();
            next.value = cell.value + index;
            cell.value = -1;
            cell = next;
        }
        return cell.value;
    }

    static boolean boxesAreSame(int value) { return Integer.valueOf(value) == Integer.valueOf(value); }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < HOT; round++) {
            equal(2 * round + 1, cycle(round, false));
            equal(round % 2 == 0 ? round : -round, merged(round));
            equal(45, carried(10));
            that(boxesAreSame(round % 128));
        }
        equal(15, cycle(7, true));
        that(escaped.other.other == escaped && escaped.samples == escaped.other.samples);
        that(escaped.value == 7 && escaped.other.value == 8 && escaped.samples[1] == 0.5);
        that(!Thread.holdsLock(escaped.other));
    }
}
