package memory;

import static support.Check.*;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Fills direct memory and the heap at once. Given a number of megabytes, the process must have stayed within them. */
// flags: -Xmx16m
// skip in gc-stress: it collects enough by itself
public class Exhaustion {
    static void fill(List<Object> list) {
        while (true) list.add(new long[list.size() % 100]);
    }

    public static void main(String[] arguments) throws Throwable {
        List<Object> buffers = new ArrayList<>();
        if (arguments.length > 0) {
            thrown(OutOfMemoryError.class, () -> {
                while (true) buffers.add(ByteBuffer.allocateDirect(1 << 20));
            });
        }
        for (int round = 0; round < 2; round++) thrown(OutOfMemoryError.class, () -> fill(new ArrayList<>(buffers)));

        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (arguments.length == 0 || !line.startsWith("VmHWM:")) continue;
            long megabytes = Long.parseLong(line.replaceAll("\\D", "")) >> 10;
            if (megabytes >= Long.parseLong(arguments[0])) fail("the process took " + megabytes + " MB");
        }
    }
}
