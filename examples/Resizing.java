/*
 * The heap grows from -Xms towards -Xmx as it fills, and shrinks when a full collection leaves most of it free.
 *
 * $ java -XX:+UseSerialGC -Xms16m -Xmx400m Resizing.java
 *   It has grown
 *   It has shrunk
 */
public class Resizing {
    static long last = Runtime.getRuntime().totalMemory();

    static void report() {
        long now = Runtime.getRuntime().totalMemory();
        System.out.printf("It has %s from %d to %d MB%n", now > last ? "grown" : "shrunk", last >> 20, now >> 20);
        last = now;
    }

    public static void main(String[] arguments) {
        byte[][] megabytes = new byte[150][1 << 20];
        report();
        megabytes = null;
        for (int round = 0; round < 4; round++) System.gc();
        report();
    }
}
