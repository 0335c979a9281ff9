/*
 * A frame's local variables are numbered slots. `this` is in slot 0, a long takes two, and a slot is used again when
 * its variable's block has ended. A native method's frame has no program counter.
 *
 * $ cezve trace Slots.java
 *   locals [0 this=Slots@2, 1 wide=7, 3 first=1]
 *   locals [0 this=Slots@2, 1 wide=7, 3 second=2.5]
 *   System.nanoTime is native
 */
public class Slots {
    void fill(long wide) {
        {
            int first = 1;
            wide += first - 1;
        }
        float second = 2.5f;
        System.nanoTime();
    }

    public static void main(String[] arguments) {
        new Slots().fill(7);
    }
}
