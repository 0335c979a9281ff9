package intrinsics;

import static support.Check.*;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.*;

/** CRC-32, CRC-32C and Adler-32 against their definitions. */
// flags: -Xbatch
public class Checksums {
    static long crc(int polynomial, byte[] bytes, int start, int end) {
        int remainder = -1;
        for (int index = start; index < end; index++) {
            remainder ^= bytes[index] & 0xff;
            for (int bit = 0; bit < 8; bit++) remainder = remainder >>> 1 ^ polynomial & -(remainder & 1);
        }
        return Integer.toUnsignedLong(~remainder);
    }

    static long adler(byte[] bytes, int start, int end) {
        long first = 1, second = 0;
        for (int index = start; index < end; index++) {
            first = (first + (bytes[index] & 0xff)) % 65521;
            second = (second + first) % 65521;
        }
        return second << 16 | first;
    }

    static void check(long expected, Checksum checksum, byte[] bytes, ByteBuffer direct, int start, int end) {
        checksum.update(bytes, start, end - start);
        equal(expected, checksum.getValue());
        checksum.reset();
        if (start < end) checksum.update(bytes[start++]);
        checksum.update(direct.limit(end).position(start));
        equal(expected, checksum.getValue());
    }

    static void checkAll(byte[] bytes, ByteBuffer direct, int start, int end) {
        check(crc(0xedb88320, bytes, start, end), new CRC32(), bytes, direct, start, end);
        check(crc(0x82f63b78, bytes, start, end), new CRC32C(), bytes, direct, start, end);
        check(adler(bytes, start, end), new Adler32(), bytes, direct, start, end);
    }

    public static void main(String[] arguments) {
        byte[] bytes = new byte[20_000];
        new Random(1).nextBytes(bytes);
        Arrays.fill(bytes, 5000, bytes.length, (byte) -1);  // The fastest way to overflow Adler-32's sums.
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        for (int start = 0; start < 9; start++)
            for (int length = 0; length < 280; length++) checkAll(bytes, direct, start, start + length);
        for (int end : new int[] {4095, 4096, 4097, 8192 + 31, bytes.length}) checkAll(bytes, direct, 0, end);
    }
}
