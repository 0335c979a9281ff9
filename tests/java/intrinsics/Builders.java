package intrinsics;

import static support.Check.*;

/** The growth and capacity of string builders. */
// flags: -Xbatch
// flags in gc-stress: -XX:CollectEvery=4999
public class Builders {
    static StringBuilder kept;

    static void growth(String piece, int count) {
        StringBuilder builder = new StringBuilder(count % 3);
        for (int done = 1, capacity = count % 3; done <= count; done++) {
            int length = done * piece.length();
            if (length > capacity) capacity = Math.max(length, 2 * capacity + 2);
            equal(capacity, builder.append(piece).capacity());
        }
        equal(piece.repeat(count), builder.toString());
    }

    static String unseen(String piece, int count) {
        StringBuilder builder = new StringBuilder("[");
        for (int index = 0; index < count; index++) builder.append(index == 0 ? "" : ",").append(piece);
        return builder.append(']').toString();
    }

    // Each lets its capacity be seen in another way.
    static int asked(String piece) {
        StringBuilder builder = new StringBuilder();
        builder.append(piece);
        return builder.capacity();
    }

    static int throughAnotherVariable(String piece) {
        StringBuilder builder = new StringBuilder("x");
        StringBuilder same = builder.append(piece);
        return same.capacity();
    }

    static String onOneBranch(String piece, StringBuilder other) {
        StringBuilder builder = new StringBuilder().append(piece);
        kept = other == null ? builder : other;
        return builder.toString();
    }

    static String inHandler(String piece, int index) {
        StringBuilder builder = new StringBuilder();
        try {
            return builder.append(piece).append(piece.charAt(index)).toString();
        } catch (StringIndexOutOfBoundsException expected) {
            return String.valueOf(builder.capacity());
        }
    }

    public static void main(String[] arguments) {
        for (int step = 0; step < HOT; step++) {
            String piece = (step > HOT - 100 ? "\u8061bcdefg" : "abcdefg").substring(0, 1 + step % 7);
            growth(piece, step % 11);
            equal(1 + (piece.length() + 1) * (1 + step % 23), unseen(piece, 1 + step % 23).length());
            equal(16, asked(piece));
            equal(17, throughAnotherVariable(piece));
            equal(piece, onOneBranch(piece, null));
            equal(16, kept.capacity());
            boolean fails = step == HOT - 200;
            equal(fails ? "16" : piece.concat(piece.substring(0, 1)), inHandler(piece, fails ? 9 : 0));
        }
        thrown(OutOfMemoryError.class, () -> new StringBuilder().ensureCapacity(Integer.MAX_VALUE));
        thrown(StringIndexOutOfBoundsException.class, () -> new StringBuilder("ab").charAt(-1));
    }
}
