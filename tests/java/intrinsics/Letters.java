package intrinsics;

import static support.Check.*;

import java.util.Locale;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/** Changing the case of a string and replacing its characters, against doing so to each. */
// flags: -Xbatch -XX:FullThreshold=200
// flags in gc-stress: -XX:CollectEvery=20011
public class Letters {
    static final String EDGES = "@[`{\u007f1azmAZMIi\u0000\u00e9\u00c9\u0080";
    static final Locale[] LOCALES = {Locale.ROOT, Locale.GERMANY, new Locale("lt"), new Locale("tr"), new Locale("az")};
    static final Random random = new Random(1);

    static char pick(int kinds) { return EDGES.charAt(random.nextInt(kinds)); }

    static void check(String text, IntUnaryOperator change, String changed) {
        char[] chars = text.toCharArray();
        for (int index = 0; index < chars.length; index++) chars[index] = (char) change.applyAsInt(chars[index]);
        equal(new String(chars), changed);
        that(changed == text || !changed.equals(text));
    }

    // At first everything is of the usual kind, so that the compiler bets on that.
    public static void main(String[] arguments) {
        for (int step = 0; step < 6000; step++) {
            int kinds = 1 + random.nextInt(step < 3000 ? EDGES.indexOf(0) : EDGES.length());
            char[] chars = new char[step % 27];
            for (int index = 0; index < chars.length; index++) chars[index] = pick(kinds);
            String text = new String(chars);
            int place = random.nextInt(step < 3000 ? 3 : LOCALES.length);
            boolean isTurkic = place >= 3;
            check(text, each -> isTurkic && each == 'I' ? 0x131 : Character.toLowerCase(each),
                    text.toLowerCase(LOCALES[place]));
            check(text, each -> isTurkic && each == 'i' ? 0x130 : Character.toUpperCase(each),
                    text.toUpperCase(LOCALES[place]));
            char old = pick(kinds), replacement = step > 3000 && step % 9 == 0 ? '\u8061' : pick(EDGES.length());
            check(text, each -> each == old ? replacement : each, text.replace(old, replacement));
        }
        thrown(NullPointerException.class, () -> "".toLowerCase(null));
    }
}
