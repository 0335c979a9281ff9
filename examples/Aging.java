/*
 * When eden is full, a minor collection copies what lives to the empty survivor space. An object that has been copied
 * MaxTenuringThreshold times is promoted by the next one.
 *
 * $ cezve trace -o trace.html -XX:+UseSerialGC -Xmn10m -XX:MaxTenuringThreshold=2 Aging.java
 * $ cezve trace -XX:+UseSerialGC -Xmn10m -XX:MaxTenuringThreshold=2 Aging.java
 *   A minor collection (Allocation Failure)
 *   2 copied to a survivor space, 0 promoted.
 *   0 copied to a survivor space, 2 promoted.
 */
public class Aging {
    public static void main(String[] arguments) {
        Aging survivor = new Aging();
        for (int round = 0; round < 5; round++) {
            int length = new byte[5 << 20].length;
        }
    }
}
