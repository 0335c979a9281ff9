import static harness.Samples.*;
import static harness.Sweep.*;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Searching, comparing and converting strings: first in Latin-1, then in UTF-16. */
public class Texts {
    static final Pattern ADDRESS = Pattern.compile("(\\w+)@(\\w+)\\.(com|org)"), BLANKS = Pattern.compile("\\s+");
    static final String[] KEYWORDS = {"if", "else", "while", "return", "class", "synchronized", "value", "x"};

    static int keyword(String word) {
        return switch (word) {
            case "if" -> 1;
            case "else" -> 2;
            case "while" -> 3;
            case "return" -> 4;
            case "class" -> 5;
            case "synchronized" -> 6;
            default -> 0;
        };
    }

    static long countLetters(String line) {
        int count = 0;
        for (int index = 0; index < line.length(); index++)
            if (Character.isLetterOrDigit(line.charAt(index))) count++;
        return count;
    }

    static long sumOfChars(String line) {
        int sum = 0;
        for (int index = 0; index < line.length(); index++) sum = sum * 33 ^ line.charAt(index);
        return sum;
    }

    static long fields(String line) {
        long sum = 0;
        for (int start = 0, end; (end = line.indexOf(' ', start)) >= 0; start = end + 1)
            sum += keep(line.substring(start, end));
        return sum;
    }

    static void inCoding(String coding, char first) throws Throwable {
        String[] words = manyWords(first), lines = lines(first, " ");
        String[] copies = Arrays.stream(lines).map(line -> new String(line.toCharArray())).toArray(String[]::new);
        String[] upper = Arrays.stream(words).map(word -> word.toUpperCase(Locale.ROOT)).toArray(String[]::new);
        String page = String.join("\n", lines), needle = words[0];
        byte[][] encoded = Arrays.stream(lines).map(line -> line.getBytes(UTF_8)).toArray(byte[][]::new);
        byte[] encodedPage = page.getBytes(UTF_8);
        char[] chars = page.toCharArray();

        time("charAt loop" + coding, i -> sumOfChars(pick(lines, i)));
        time("isLetterOrDigit loop" + coding, i -> countLetters(pick(lines, i)));
        time("substring" + coding, i -> keep(pick(lines, i).substring(i & 7, 12 + (i & 15))));
        time("indexOf and substring" + coding, i -> fields(pick(lines, i)));
        time("split" + coding, i -> pick(lines, i).split(" ").length);
        time("replace a char" + coding, i -> keep(pick(lines, i).replace(' ', '_')));
        time("replace a string" + coding, i -> keep(pick(lines, i).replace(" ", ", ")));
        time("contains" + coding, i -> pick(lines, i).contains(pick(words, i)) ? 1 : 0);
        time("indexOf in a page" + coding, i -> page.indexOf(needle, i & 7));
        time("lastIndexOf" + coding, i -> pick(lines, i).lastIndexOf(first));
        time("startsWith and endsWith" + coding, i -> (pick(lines, i).startsWith(pick(copies, i)) ? 1 : 0)
                + (pick(lines, i).endsWith(pick(words, i)) ? 2 : 0));
        time("equals" + coding, i -> pick(lines, i).equals(pick(copies, i)) ? 1 : 0);
        time("equalsIgnoreCase" + coding, i -> pick(words, i).equalsIgnoreCase(pick(upper, i)) ? 1 : 0);
        time("compareTo" + coding, i -> pick(words, i).compareTo(pick(words, i * 7 + 1)));
        time("toUpperCase" + coding, i -> keep(pick(lines, i).toUpperCase(Locale.ROOT)));
        time("toLowerCase" + coding, i -> keep(pick(upper, i).toLowerCase(Locale.ROOT)));
        time("toCharArray" + coding, i -> keep(pick(words, i).toCharArray(), i));
        time("from chars, and hashCode" + coding, i -> new String(chars, i & 255, 3 + (i & 7)).hashCode());
        time("to UTF-8" + coding, i -> pick(lines, i).getBytes(UTF_8).length);
        time("from UTF-8" + coding, i -> keep(new String(encoded[i & 255], UTF_8)));
        time("a page to UTF-8" + coding, i -> page.getBytes(UTF_8).length);
        time("a page from UTF-8" + coding, i -> keep(new String(encodedPage, UTF_8)));
        time("a page to chars and back" + coding, i -> keep(new String(page.toCharArray())));
    }

    public static void main(String[] arguments) throws Throwable {
        String[] words = words('a'), lines = lines('a', "  ");
        String[] padded = table(String[]::new, random -> "  " + word('a', 3, 12) + " ");
        String[] addresses = table(String[]::new, random -> "to " + word('a', 3, 9) + "@" + word('a', 3, 9) + ".org");
        String[] integers = Arrays.stream(numbers(TABLE_SIZE)).mapToObj(Integer::toString).toArray(String[]::new);
        String[] longs = table(String[]::new, random -> Long.toString(random.nextLong() >> 20));
        String[] decimals = table(String[]::new, random -> Double.toString(random.nextInt(100_000) / 100.0));

        time("switch", i -> keyword(KEYWORDS[i & 7]));
        time("trim", i -> keep(pick(padded, i).trim()));
        time("strip", i -> keep(pick(padded, i).strip()));
        time("repeat", i -> keep(pick(words, i).repeat(1 + (i & 7))));
        time("chars()", i -> pick(lines, i).chars().filter(letter -> letter > 'm').count());
        time("parseInt", i -> Integer.parseInt(pick(integers, i)));
        time("parseLong", i -> Long.parseLong(pick(longs, i)));
        time("parseDouble", i -> (long) Double.parseDouble(pick(decimals, i)));
        time("regex find", i -> {
            Matcher matcher = ADDRESS.matcher(pick(addresses, i));
            return matcher.find() ? keep(matcher.group(2)) : 0;
        });
        time("regex split", i -> BLANKS.split(pick(lines, i)).length);
        time("regex compile and replace", i -> keep(pick(lines, i).replaceAll("[aeiou]+", "*")));
        inCoding("", 'a');
        inCoding(", UTF-16", '\u0430');
    }
}
