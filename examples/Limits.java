import java.util.ArrayList;
import java.util.List;

/*
 * Runs into the end of the stack and of a small heap, and carries on: both errors can be caught.
 *
 * $ java -Xss256k -Xmx32m Limits.java
 *   The stack held ... frames.
 *   The heap held ... MB.
 */
public class Limits {
    static final long LARGEST_HEAP_TO_FILL = 256 << 20;

    static int depth;

    static void descend() {
        depth++;
        descend();
    }

    public static void main(String[] arguments) {
        try {
            descend();
        } catch (StackOverflowError error) {
            System.out.println("The stack held " + depth + " frames.");
        }

        if (Runtime.getRuntime().maxMemory() > LARGEST_HEAP_TO_FILL) {
            System.out.println("Run again with -Xmx32m to fill the heap as well.");
            return;
        }
        List<byte[]> megabytes = new ArrayList<>();
        try {
            while (true) megabytes.add(new byte[1 << 20]);
        } catch (OutOfMemoryError error) {
            int count = megabytes.size();
            megabytes.clear();
            System.out.println("The heap held " + count + " MB.");
        }
    }
}
