package compiler;

import static support.Check.*;

/** An exception that is allocated only as it leaves the compiled frame must not make its thrower run twice. */
// flags in deoptimizing: -XX:CollectEvery=20 -XX:CompileOnly=compiler/LateExceptions*.[c<]*,java/lang/*.<init>
public class LateExceptions {
    static final class Stop extends RuntimeException {
        Stop() { super(null, null, false, false); }

        @Override
        public Throwable fillInStackTrace() { return this; }
    }

    static int calls;

    static void countAndStop(int round) {
        Stop stop = new Stop();
        calls++;
        if (round % 2 == 0) throw stop;
    }

    static void catchOthers(int round) {
        try {
            countAndStop(round);
        } catch (IllegalStateException other) {
            fail("the wrong handler ran");
        }
    }

    public static void main(String[] arguments) {
        thrown(IllegalStateException.class, () -> {
            throw new IllegalStateException();
        });
        for (int round = 0; round < 300_000; round++) {
            try {
                catchOthers(round);
            } catch (Stop expected) {
                equal(0, round % 2);
            }
            equal(round + 1, calls);
        }
    }
}
