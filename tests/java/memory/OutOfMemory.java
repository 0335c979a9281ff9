package memory;

import static support.Check.*;

import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

// flags: -Xmx16m -XX:MaxDirectMemorySize=4m
public class OutOfMemory {
    static Object sink;

    static void fill(int size) {
        for (Object[] chain = null;;) chain = new Object[] {chain, new byte[size]};
    }

    public static void main(String[] arguments) throws Throwable {
        thrown(OutOfMemoryError.class, "Java heap space", () -> sink = new long[100_000_000]);
        thrown(OutOfMemoryError.class, "Requested array size exceeds VM limit",
            () -> sink = new byte[Integer.MAX_VALUE]);
        thrown(OutOfMemoryError.class, () -> sink = new int[10_000][10_000]);

        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        for (int size : new int[] {100_000, 1000, 100_000}) thrown(OutOfMemoryError.class, () -> fill(size));
        same(null, soft.get());
        sink = new byte[6 << 20];
        sink = null;

        // Buffers that are dropped make room for new ones; those that are kept do not.
        for (int round = 0; round < 20; round++) sink = ByteBuffer.allocateDirect(1 << 20);
        List<ByteBuffer> kept = new ArrayList<>();
        thrown(OutOfMemoryError.class, () -> {
            while (kept.size() < 5) kept.add(ByteBuffer.allocateDirect(1 << 20));
        });
    }
}
