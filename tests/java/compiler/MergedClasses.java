package compiler;

import static support.Check.*;

/**
 * Copying code gives an object a twin, and its class another. A test of the one must still keep a field of the other
 * from being read before the loop, where it would be taken for a reference whatever the object is.
 */
// flags: -Xmn1m
public class MergedClasses {
    record Link(Object next) {}

    static final class Bits {
        int bits = 0x7fff_fff1;
    }

    static final Object NUMBER = 5;
    static Object sink;
    static int numbers;

    static int countLinks(Object given, boolean isNumber) {
        if (given == null) return -1;
        Object object = isNumber ? NUMBER : given;
        if (object instanceof Integer) numbers++;
        int count = 0;
        for (int round = 0; round < 20; round++) {
            sink = new long[20];
            System.nanoTime();
            if (object instanceof Link link && link.next != sink) count++;
        }
        return count;
    }

    public static void main(String[] arguments) throws Throwable {
        Object link = new Link("next"), bits = new Bits();
        hot(() -> {
            equal(20, countLinks(link, false));
            equal(0, countLinks(link, true));
            equal(0, countLinks(NUMBER, false));
            equal(0, countLinks(bits, false));
        });
    }
}
