package compiler;

import static support.Check.*;

/** However often an instruction fails, each exception is a new one, with its own message, trace and state. */
public class HotExceptions {
    static final int[] NUMBERS = new int[3];
    static final Object[] STRINGS = new String[1];
    static final Object[] VALUES = {1L, 2.0};
    static final int KINDS = 5, PERIOD = 40;
    static Object nothing;

    static int fails(int kind, int step) {
        Object value = VALUES[step % 2];
        switch (kind) {
            case 0: return NUMBERS[step == 0 ? Integer.MIN_VALUE : step % 2 == 0 ? -step : step * 1000];
            case 1: return step % 2 == 0 ? nothing.hashCode() : ((int[]) nothing).length;
            case 2: return step / NUMBERS[0];
            case 3: return (Integer) value;
            default: return (STRINGS[0] = value).hashCode();
        }
    }

    static RuntimeException caught(int kind, int step) {
        try {
            throw new AssertionError(fails(kind, step));
        } catch (RuntimeException expected) {
            return expected;
        }
    }

    // flags: -XX:-OmitStackTraceInFastThrow
    public static void main(String[] arguments) {
        String[][] first = new String[KINDS][PERIOD];
        for (int round = 0; round < 20_000; round++) {
            for (int kind = 0, step = round % PERIOD; kind < KINDS; kind++) {
                RuntimeException exception = caught(kind, step);
                if (round >= PERIOD && round % 101 != 0) continue;
                String description = exception + java.util.Arrays.toString(exception.getStackTrace());
                if (round < PERIOD) first[kind][step] = description;
                equal(first[kind][step], description);
                equal(0, exception.getSuppressed().length);
                exception.initCause(new Error());
                exception.addSuppressed(new Error());
                equal(1, exception.getSuppressed().length);
                exception.setStackTrace(new StackTraceElement[0]);
            }
        }
    }
}
