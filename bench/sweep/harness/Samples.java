package harness;

import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Inputs that are the same in every run. Most come in tables, of which {@link #pick} takes an entry for an index. */
public final class Samples {
    /** A processor can learn the branches that the entries of a table take, but not those of a long one. */
    public static final int TABLE_SIZE = 256, LONG_TABLE_SIZE = 8192;
    public static final Random RANDOM = new Random(5);

    public static <T> T[] table(IntFunction<T[]> newArray, Function<Random, T> maker) {
        T[] table = newArray.apply(TABLE_SIZE);
        for (int index = 0; index < TABLE_SIZE; index++) table[index] = maker.apply(RANDOM);
        return table;
    }

    public static String pick(String[] table, int index) {
        return table[index & table.length - 1];
    }

    public static int pick(int[] table, int index) {
        return table[index & table.length - 1];
    }

    public static long pick(long[] table, int index) {
        return table[index & table.length - 1];
    }

    public static double pick(double[] table, int index) {
        return table[index & table.length - 1];
    }

    /** Of 26 letters from the first. */
    public static String word(char first, int shortest, int longest) {
        char[] letters = new char[shortest + RANDOM.nextInt(longest - shortest + 1)];
        for (int index = 0; index < letters.length; index++) letters[index] = (char) (first + RANDOM.nextInt(26));
        return new String(letters);
    }

    public static String[] words(char first) {
        return table(String[]::new, random -> word(first, 3, 12));
    }

    public static String[] manyWords(char first) {
        return Stream.generate(() -> word(first, 3, 12)).limit(LONG_TABLE_SIZE).toArray(String[]::new);
    }

    /** Each has eight words. */
    public static String[] lines(char first, String separator) {
        return table(String[]::new, random -> {
            String[] words = new String[8];
            for (int index = 0; index < words.length; index++) words[index] = word(first, 3, 12);
            return String.join(separator, words);
        });
    }

    /** Of one to six digits. */
    public static int[] numbers(int count) {
        return RANDOM.doubles(count).mapToInt(share -> (int) Math.pow(10, 6 * share)).toArray();
    }

    public static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    private static Object kept;

    /** Makes an object escape, and returns the result. */
    public static long keep(Object object, long result) {
        kept = object;
        return result;
    }

    public static long keep(String text) {
        return keep(text, text.length());
    }
}
