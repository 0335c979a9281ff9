package library;

import static support.Check.*;

public class Strings {
    static class Other {
        static String literal() { return "literal"; }
    }

    static final String CONSTANT = "constant \0 é € 😀";

    public static void main(String[] arguments) throws Throwable {
        same("literal", Other.literal());
        same("literal", new String("literal").intern());
        same(CONSTANT, Strings.class.getDeclaredField("CONSTANT").get(null));
        equal(new int[] {0, ' ', 0xE9, ' ', 0x20AC, ' ', 0x1F600}, CONSTANT.substring(9).codePoints().toArray());

        String[] interned = new String[20_000];
        for (int index = 0; index < interned.length; index++) interned[index] = ("é" + index).intern();
        System.gc();
        inParallel(2, () -> {
            for (int index = 0; index < interned.length; index++) same(interned[index], ("é" + index).intern());
        });
    }
}
