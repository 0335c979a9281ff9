package compiler;

import static support.Check.*;

import java.util.function.IntFunction;

/** A method that is far from hot gets full code if the hot code that it calls allocates much. */
// only in default: it depends on the thresholds
// flags: -Xbatch -XX:-UseCache -Xmn2m -XX:+PrintCompilation
// mentions: full compiler.SeldomCalled::driver
public class SeldomCalled {
    static long[] kept;

    static int fill(IntFunction<long[]> maker) {
        for (int index = 0; index < 1000; index++) kept = maker.apply(index);
        return kept.length;
    }

    static int driver(int length) { return fill(index -> new long[length]); }

    public static void main(String[] arguments) {
        for (int round = 0; round < 600; round++) equal(8, driver(8));
    }
}
