import static harness.Samples.*;
import static harness.Sweep.*;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.*;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.concurrent.atomic.*;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Bytes in memory: buffers, views, atomics, encodings, checksums and ciphers. */
public class Buffers {
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final byte[] SHORT = bytes(40), LONG = bytes(16_384);
    static int nonce;

    static void ofKind(String kind, ByteBuffer buffer, ByteBuffer other) throws Throwable {
        byte[] target = new byte[LONG.length];
        int[] ints = new int[256];
        time("put and get fields" + kind, i -> {
            buffer.clear();
            for (int row = 0; row < 16; row++) buffer.putInt(row).putLong(i).putShort((short) 3).put((byte) 1);
            long sum = 0;
            for (buffer.flip(); buffer.hasRemaining(); )
                sum += buffer.getInt() + buffer.getLong() + buffer.getShort() + buffer.get();
            return sum;
        });
        buffer.clear().put(LONG);
        other.clear().put(LONG);
        time("sum of bytes" + kind, i -> {
            int sum = 0;
            for (int index = 0; index < 1024; index++) sum += buffer.get(index);
            return sum;
        });
        time("sum of a view" + kind, i -> {
            IntBuffer view = buffer.clear().asIntBuffer();
            int sum = 0;
            for (int index = 0; index < 256; index++) sum += view.get(index);
            return sum;
        });
        time("equals" + kind, i -> buffer.clear().equals(other.clear()) ? 1 : 0);
        time("bulk get with swapping" + kind, i -> buffer.clear().asIntBuffer().get(ints).position() + ints[3]);
        time("bulk copy of 40 bytes" + kind,
                i -> buffer.clear().put(SHORT).flip().get(target, 0, SHORT.length).position());
        time("bulk copy of 16 KB" + kind, i -> buffer.clear().put(LONG).flip().get(target).position());
        time("slice and copy" + kind, i -> other.clear().put(buffer.clear().slice(i & 63, 100)).position());
    }

    public static void main(String[] arguments) throws Throwable {
        ofKind(", heap", ByteBuffer.allocate(LONG.length), ByteBuffer.allocate(LONG.length));
        ofKind(", direct", ByteBuffer.allocateDirect(LONG.length), ByteBuffer.allocateDirect(LONG.length));
        time("VarHandle view", i -> {
            long sum = 0;
            for (int index = 0; index < 1024; index += 8) sum ^= (long) LONGS.get(LONG, index);
            return sum;
        });
        time("data streams", i -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream output = new DataOutputStream(bytes);
            for (int row = 0; row < 8; row++) {
                output.writeInt(row);
                output.writeUTF("a name");
            }
            DataInputStream input = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
            long sum = 0;
            for (int row = 0; row < 8; row++) sum += input.readInt() + input.readUTF().length();
            return sum;
        });
        byte[] page = String.join("\n", lines('a', " ")).getBytes(UTF_8);
        time("read lines",
                i -> new BufferedReader(new InputStreamReader(new ByteArrayInputStream(page), UTF_8)).lines().count());

        AtomicLong counter = new AtomicLong();
        AtomicReference<Object> reference = new AtomicReference<>();
        LongAdder adder = new LongAdder();
        time("AtomicLong", i -> counter.incrementAndGet() & 0);
        time("AtomicReference", i -> reference.compareAndSet(reference.get(), SHORT) ? 1 : 0);
        time("LongAdder", i -> {
            adder.add(i);
            return i;
        });

        SecretKeySpec key = new SecretKeySpec(bytes(16), "AES");
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(key);
        for (byte[] bytes : new byte[][] {SHORT, LONG}) {
            String size = " of " + bytes.length;
            time("Base64" + size, i -> Base64.getDecoder().decode(Base64.getEncoder().encodeToString(bytes)).length);
            time("CRC32" + size, i -> {
                CRC32 crc = new CRC32();
                crc.update(bytes);
                return crc.getValue();
            });
            for (String algorithm : new String[] {"MD5", "SHA-256", "SHA-512", "SHA3-256"}) {
                MessageDigest digest = MessageDigest.getInstance(algorithm);
                time(algorithm + size, i -> digest.digest(bytes)[0]);
            }
            time("HMAC" + size, i -> mac.doFinal(bytes)[0]);
            time("AES-GCM" + size, i -> {
                byte[] vector = ByteBuffer.allocate(12).putInt(nonce++).array();
                cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, vector));
                return cipher.doFinal(bytes).length;
            });
        }
    }
}
