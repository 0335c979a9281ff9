package intrinsics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static support.Check.*;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Random;

/** Strings to and from UTF-8, against the charset's own encoder and decoder. */
// flags: -Xbatch -XX:FullThreshold=200
// flags in gc-stress: -XX:CollectEvery=20011
public class Utf8 {
    static final Random random = new Random(1);
    static final int[] EDGES = {0, 0x7f, 0x80, 0xff, 0x100, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x10ffff};
    static final int[] STRAY_BYTES =
            {0x80, 0xbf, 0xc0, 0xc1, 0xc2, 0xe0, 0xed, 0xa0, 0xf0, 0xf4, 0x90, 0xf5, 0xff, 'a'};

    // Runs of ASCII between the first so many edges.
    static StringBuilder text(int length, int kinds) {
        StringBuilder text = new StringBuilder();
        for (int rarity = 1 + random.nextInt(30); text.length() < length; )
            text.appendCodePoint(random.nextInt(rarity) == 0 ? EDGES[random.nextInt(kinds)] : 'a' + text.length() % 26);
        return text;
    }

    static String decode(byte[] bytes, int start, int count) { return new String(bytes, start, count, UTF_8); }

    static void check(StringBuilder text, int strays) {
        ByteBuffer expected = UTF_8.encode(CharBuffer.wrap(text));
        byte[] bytes = text.toString().getBytes(UTF_8), framed = new byte[bytes.length + 4];
        equal(expected, ByteBuffer.wrap(bytes));
        Arrays.fill(framed, (byte) 0xf0);
        System.arraycopy(bytes, 0, framed, 3, bytes.length);
        for (; strays > 0; strays--)
            framed[random.nextInt(framed.length)] = (byte) STRAY_BYTES[random.nextInt(STRAY_BYTES.length)];
        equal(UTF_8.decode(ByteBuffer.wrap(framed, 3, bytes.length)).toString(), decode(framed, 3, bytes.length));
    }

    public static void main(String[] arguments) {
        for (int step = 0; step < 8000; step++) {
            StringBuilder text = text(step % 53, 1 + random.nextInt(EDGES.length));
            boolean isSpoiled = step > 3000 && step % 2 == 0;
            if (isSpoiled && step % 8 == 0)
                text.insert(random.nextInt(text.length() + 1), (char) (0xd800 + step % 0x800));
            check(text, isSpoiled ? 1 + step % 3 : 0);
        }
        thrown(StringIndexOutOfBoundsException.class, () -> decode(new byte[4], 2, 3));
        thrown(NullPointerException.class, () -> decode(null, 0, 0));
    }
}
