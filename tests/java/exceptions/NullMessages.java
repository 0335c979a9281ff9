package exceptions;

import static support.Check.*;

/** A NullPointerException says what was null, and what could not be done. */
public class NullMessages {
    NullMessages next;
    int[][] table = new int[1][];
    static String text;

    static NullMessages none(int count, String name) { return null; }

    static void says(String message, Action action) { thrown(NullPointerException.class, message, action); }

    public static void main(String[] arguments) {
        NullMessages node = new NullMessages();
        says("Cannot read field \"next\" because \"node.next\" is null", () -> node.next.next.next = null);
        says("Cannot assign field \"next\" because \"node.next\" is null", () -> node.next.next = null);
        says("Cannot store to int array because \"node.table[0]\" is null", () -> node.table[0][0] = 1);
        says("Cannot read the array length because \"node.table[0]\" is null", () -> equal(0, node.table[0].length));
        says("Cannot invoke \"String.length()\" because \"exceptions.NullMessages.text\" is null", () -> text.length());
        says("Cannot invoke \"Object.hashCode()\" because the return value of "
                + "\"exceptions.NullMessages.none(int, String)\" is null",
            () -> none(1, "").hashCode());
        says("Cannot enter synchronized block because \"node.next\" is null", () -> {
            synchronized (node.next) {}
        });
        says(null, () -> { throw new NullPointerException(); });
    }
}
