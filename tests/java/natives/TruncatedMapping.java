package natives;

import static support.Check.*;

import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

public class TruncatedMapping {
    static final int SIZE = 1 << 16;
    static long sum;

    /** The error may come some time after the access. */
    static void faults(RandomAccessFile file, Action access) throws Throwable {
        file.setLength(SIZE);
        hot(access);
        file.setLength(0);
        thrown(InternalError.class, () -> {
            access.run();
            for (int round = 0; round < 100; round++) Thread.sleep(1);
        });
        file.setLength(SIZE);
        access.run();
    }

    public static void main(String[] arguments) throws Throwable {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            byte[] bytes = new byte[256];
            faults(file, () -> sum += buffer.get(5000));
            faults(file, () -> sum += buffer.getLong(5001));
            faults(file, () -> sum += (long) buffer.getDouble(5008));
            faults(file, () -> buffer.putShort(5000, (short) 300));
            faults(file, () -> buffer.putInt(5000, (int) sum));
            faults(file, () -> buffer.get(5000, bytes));
            faults(file, () -> buffer.put(5000, bytes));
            faults(file, () -> sum += buffer.slice(5000, 256).mismatch(ByteBuffer.wrap(bytes)));
            for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()})
                faults(file, () -> checksum.update(buffer.slice(5000, 256)));
        }
    }
}
