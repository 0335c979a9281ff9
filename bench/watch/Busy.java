import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Allocates as fast as it can, and answers each byte of its input with how much work it has done, and when. */
public class Busy {
    record Entry(String name, long[] values) {}

    static volatile long rounds;

    static void work() {
        Map<Integer, Entry> entries = new HashMap<>();
        for (int number = 0;; number++) {
            entries.put(number & 1023, new Entry("entry " + (number & 0xffff), new long[number & 15]));
            if ((number & 4095) == 0) rounds++;
        }
    }

    public static void main(String[] arguments) throws IOException {
        Thread worker = new Thread(Busy::work);
        worker.setDaemon(true);
        worker.start();
        while (System.in.read() >= 0) System.out.println(rounds + " " + System.nanoTime());
    }
}
