/*
 * Objects are promoted early when they crowd the survivor space: ages are summed from the youngest, and the one that
 * passes half the space becomes the threshold. What does not fit at all is promoted at once.
 *
 * $ java -XX:+UseSerialGC -Xmn20m -XX:+PrintTenuringDistribution EarlyPromotion.java
 *   new threshold 1 (max threshold 15)
 */
public class EarlyPromotion {
    static Object latest;

    public static void main(String[] arguments) {
        System.gc();
        System.out.println("Keeping 1.5 MB alive, with a survivor space of 2 MB");
        byte[][] crowd = new byte[15][100_000];
        for (int round = 0; round < 40; round++) latest = new byte[1 << 20];
        System.out.println(crowd.length + " arrays are now old");
    }
}
