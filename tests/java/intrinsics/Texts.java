package intrinsics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static support.Check.*;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;

/** Strings of both codings, and Base64, against plain loops. */
// flags: -Xbatch
// flags in gc-stress: -XX:CollectEvery=4999
public class Texts {
    static final Random random = new Random(1);

    // Few letters make many near matches. The wide one shares its low byte with 'a'.
    static String text(int length) {
        String letters = random.nextBoolean() ? "aaaa\u00e9" : "aaaaaaaaaaaa\u00e9\u8061";
        char[] chars = new char[length];
        for (int index = 0; index < length; index++) chars[index] = letters.charAt(random.nextInt(letters.length()));
        return new String(chars);
    }

    static int compare(String left, String right) {
        for (int index = 0; index < left.length() && index < right.length(); index++)
            if (left.charAt(index) != right.charAt(index)) return left.charAt(index) - right.charAt(index);
        return left.length() - right.length();
    }

    static int find(String text, String pattern, int start) {
        for (; start + pattern.length() <= text.length(); start++) {
            int matched = 0;
            while (matched < pattern.length() && text.charAt(start + matched) == pattern.charAt(matched)) matched++;
            if (matched == pattern.length()) return start;
        }
        return -1;
    }

    static void strings(int length, int start) {
        String text = text(length), other = text.substring(0, start) + text(random.nextInt(20));
        equal(compare(text, other), text.compareTo(other));
        equal(compare(other, text), other.compareTo(text));
        for (String pattern : new String[] {text(1 + start % 12), text.substring(length - start / 2)})
            equal(find(text, pattern, start), text.indexOf(pattern, start));
        equal(find(text, "\u00e9", start), text.indexOf('\u00e9', start));

        equal(compare(text, other) == 0, text.equals(other));
        that(text.equals(new String(text.toCharArray())));
        // What is not ASCII lies just before the range, just after it, or in it.
        byte[] ascii = ("?" + "x".repeat(length) + "?").getBytes(ISO_8859_1);
        ascii[0] = ascii[length + 1] = ascii[1 + start] = -1;
        equal(start < length ? start : -1, new String(ascii, 1, length, US_ASCII).indexOf('\ufffd'));
        equal(start, ("x".repeat(start) + "," + "x,".repeat(length)).indexOf(','));

        char[] chars = new char[length + 1];
        text.getChars(start, length, chars, 1);
        byte[] bytes = text.getBytes(ISO_8859_1), encoded = new byte[length];
        String widened = new StringBuilder("\u8061").append(text).toString(), tail = widened.substring(1 + start);
        int hash = 0, narrow = 0;
        for (int index = 0; index < length; index++) {
            char expected = text.charAt(index);
            hash = 31 * hash + expected;
            if (narrow == index && expected <= 0xff) narrow++;
            equal(expected > 0xff ? '?' : expected, bytes[index] & 0xff);
            equal(expected, widened.charAt(1 + index));
            if (index >= start) that(chars[1 + index - start] == expected && tail.charAt(index - start) == expected);
        }
        equal(hash, text.hashCode());
        ByteBuffer output = ByteBuffer.wrap(encoded);
        ISO_8859_1.newEncoder().encode(CharBuffer.wrap(text.toCharArray()), output, true);
        that(Arrays.equals(bytes, 0, narrow, encoded, 0, output.position()));
    }

    static void base64(int length, boolean isUrl) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        String alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789" + (isUrl ? "-_" : "+/");
        StringBuilder expected = new StringBuilder();
        for (int bit = 0; bit < 8 * length; bit += 6) {
            int pair = bytes[bit / 8] << 8 | (bit / 8 + 1 < length ? bytes[bit / 8 + 1] & 0xff : 0);
            expected.append(alphabet.charAt(pair >> 10 - bit % 8 & 63));
        }
        while (expected.length() % 4 != 0) expected.append('=');
        equal(expected.toString(), (isUrl ? Base64.getUrlEncoder() : Base64.getEncoder()).encodeToString(bytes));
        Base64.Decoder decoder = isUrl ? Base64.getUrlDecoder() : Base64.getDecoder();
        that(Arrays.equals(bytes, decoder.decode(expected.toString())));
        that(Arrays.equals(bytes, Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(bytes))));

        char foreign = (char) random.nextInt(256);
        if (length == 0 || foreign == '=' || alphabet.indexOf(foreign) >= 0) return;
        expected.setCharAt(random.nextInt(length), foreign);
        thrown(IllegalArgumentException.class, () -> decoder.decode(expected.toString()));
    }

    public static void main(String[] arguments) {
        for (int length = 0; length < 80; length++)
            for (int start = 0; start <= length; start++) strings(length, start);
        equal(1800, ("\u8061" + "a".repeat(1899) + "ba").indexOf("a".repeat(100) + "ba"));
        for (int step = 0; step < 1500; step++) base64(step % 149, step % 2 == 0);
    }
}
