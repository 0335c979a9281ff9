package compiler;

import static support.Check.*;

// Compiled code leaves null checks to the accesses that follow them. Each kind of access throws all the same, with
// the earlier effects made and the later ones not.
public class NullFaults {
    static class Cell {
        int count;
        double weight;
        Cell next;
    }

    static int steps;

    interface Access {
        double run(Cell cell, int[] array, double scale);
    }

    // Each is a method of its own, so that the failure of one does not make the compiler wary of the others.
    static final Access[] ACCESSES = {
        (cell, array, scale) -> { steps++; scale += cell.count; steps++; return scale; },
        (cell, array, scale) -> { steps++; scale *= cell.weight; steps++; return scale; },
        (cell, array, scale) -> { steps++; cell.count += 2; steps++; return scale; },
        (cell, array, scale) -> { steps++; cell.next = cell; steps++; return scale; },
        (cell, array, scale) -> { steps++; scale = cell.next == null ? scale : 2; steps++; return scale; },
        (cell, array, scale) -> { steps++; array[1] = 5; steps++; return scale; },
        (cell, array, scale) -> {
            double tripled = scale * 3;
            try {
                steps++;
                return tripled + cell.weight;
            } catch (NullPointerException exception) {
                equal(7.5, tripled);
                throw exception;
            }
        },
    };

    public static void main(String[] arguments) throws Throwable {
        Cell cell = new Cell();
        int[] array = new int[2];
        for (Access access : ACCESSES) {
            hot(() -> access.run(cell, array, 1));
            steps = 0;
            thrown(NullPointerException.class, () -> access.run(null, null, 2.5));
            equal(1, steps);
        }
    }
}
