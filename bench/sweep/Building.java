import static harness.Samples.*;
import static harness.Sweep.*;

import java.util.Locale;
import java.util.StringJoiner;

/** Making strings: concatenation, StringBuilder and formatting. */
public class Building {
    static final String[] WORDS = manyWords('a'), WIDE_WORDS = manyWords('\u0430'), LINES = lines('a', " ");
    static final int[] NUMBERS = numbers(LONG_TABLE_SIZE);
    static final long[] LONGS = RANDOM.longs(TABLE_SIZE, 0, 1L << 44).toArray();
    static final double[] PRICES = RANDOM.ints(TABLE_SIZE, 0, 100_000).mapToDouble(cents -> cents / 100.0).toArray();
    static final double[] FRACTIONS = RANDOM.doubles(TABLE_SIZE).toArray();
    static final StringBuilder SHARED = new StringBuilder();

    static String acrossStatements(int i) {
        StringBuilder text = new StringBuilder();
        text.append("{\"name\": \"").append(pick(WORDS, i)).append('"');
        if ((i & 3) != 0) text.append(", \"count\": ").append(pick(NUMBERS, i));
        text.append('}');
        return text.toString();
    }

    static StringBuilder appendRows(StringBuilder text, String[] words, int first, int count) {
        for (int row = first; row < first + count; row++)
            text.append(pick(words, row)).append(", ").append(pick(NUMBERS, row)).append('\n');
        return text;
    }

    static String escaped(String line) {
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < line.length(); index++) {
            char next = line.charAt(index);
            if (next == ' ') text.append("%20");
            else text.append(next);
        }
        return text.toString();
    }

    static String byAddition(int first) {
        String text = "";
        for (int index = first; index < first + 20; index++) text += pick(WORDS, index);
        return text;
    }

    static String joined(int first) {
        StringJoiner joiner = new StringJoiner(", ", "[", "]");
        for (int index = first; index < first + 6; index++) joiner.add(pick(WORDS, index));
        return joiner.toString();
    }

    public static void main(String[] arguments) throws Throwable {
        time("concatenate two", i -> keep(pick(WORDS, i) + pick(WORDS, i + 1)));
        time("concatenate a prefix and a number", i -> keep("item-" + pick(NUMBERS, i)));
        time("concatenate six",
                i -> keep("user " + pick(WORDS, i) + " has " + pick(NUMBERS, i) + " of " + pick(LONGS, i)));
        time("concatenate in a loop", i -> keep(byAddition(i)));
        time("chain of strings", i -> keep(new StringBuilder().append(pick(WORDS, i)).append('.')
                .append(pick(WORDS, i + 1)).append(".class").toString()));
        time("chain with numbers", i -> keep(new StringBuilder("user ").append(pick(WORDS, i)).append(" has ")
                .append(pick(NUMBERS, i)).append(" items").toString()));
        time("chain across statements", i -> keep(acrossStatements(i)));
        time("append 5 rows", i -> keep(appendRows(new StringBuilder(), WORDS, i, 5).toString()));
        time("append 1,000 rows", i -> keep(appendRows(new StringBuilder(), WORDS, i, 1000).toString()));
        time("append to a reused builder", i -> {
            SHARED.setLength(0);
            return appendRows(SHARED, WORDS, i, 20).length();
        });
        time("append chars", i -> keep(escaped(pick(LINES, i))));
        time("append a range",
                i -> keep(new StringBuilder(64).append(pick(LINES, i), 2, 9 + (i & 15)).append(' ').toString()));
        time("insert, delete and reverse",
                i -> keep(new StringBuilder(pick(LINES, i)).insert(4, "--").deleteCharAt(9).reverse().toString()));
        time("StringBuffer",
                i -> keep(new StringBuffer().append(pick(WORDS, i)).append('=').append(i & 255).toString()));
        time("StringJoiner", i -> keep(joined(i)));
        time("String.join", i -> keep(String.join("/", pick(WORDS, i), pick(WORDS, i + 1), pick(WORDS, i + 2))));
        time("Integer.toString", i -> keep(Integer.toString(pick(NUMBERS, i))));
        time("Long.toString", i -> keep(Long.toString(pick(LONGS, i))));
        time("toHexString", i -> keep(Long.toHexString(pick(LONGS, i))));
        time("Double.toString of a price", i -> keep(Double.toString(pick(PRICES, i))));
        time("Double.toString of 17 digits", i -> keep(Double.toString(pick(FRACTIONS, i))));
        time("format text and a number", i -> keep(String.format("%-12s %6d", pick(WORDS, i), pick(NUMBERS, i))));
        time("format a double", i -> keep(String.format(Locale.ROOT, "%.2f", pick(FRACTIONS, i))));
        time("concatenate, UTF-16", i -> keep(pick(WIDE_WORDS, i) + ": " + pick(NUMBERS, i)));
        time("append 5 rows, UTF-16", i -> keep(appendRows(new StringBuilder(), WIDE_WORDS, i, 5).toString()));
    }
}
