package compiler;

import static support.Check.*;

/** Only a test of the array shows what class its element has, so a field of that must not be read before the test. */
// flags: -Xmn1m
public class CovariantElements {
    static final class Link {
        Object next = "next";
    }

    static final class Bits {
        int bits = 0x7fff_fff1;
    }

    static Object sink;

    static int countLinks(Object[] array) {
        if (array[0] == null) return -1;
        int count = 0;
        for (int round = 0; round < 50; round++) {
            sink = new long[20];
            if (array instanceof Link[] links && links[0].next != sink) count++;
        }
        return count;
    }

    public static void main(String[] arguments) throws Throwable {
        Object[] links = new Link[] {new Link()}, bits = {new Bits()};
        hot(() -> {
            equal(50, countLinks(links));
            equal(0, countLinks(bits));
        });
    }
}
