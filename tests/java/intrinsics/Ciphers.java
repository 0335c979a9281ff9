package intrinsics;

import static javax.crypto.Cipher.DECRYPT_MODE;
import static javax.crypto.Cipher.ENCRYPT_MODE;
import static support.Check.*;

import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Ciphers at every short length, in pieces and in place, against checksums of HotSpot's interpreter's output. */
// flags: -Xbatch
// flags in gc-stress: -XX:CollectEvery=20011
// expect: AES/ECB/PKCS5Padding c74021f17aaa5999
// expect: AES/CBC/PKCS5Padding f71d48440dc58ac3
// expect: AES/CTR/NoPadding 7ea4376ec81a2dc1
// expect: AES/GCM/NoPadding eac26ba01dddf193
// expect: DES/CBC/PKCS5Padding 797ae9e5346e6e21
// expect: DES/CTR/NoPadding 6f7652919a59d56a
public class Ciphers {
    static byte[] randomBytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static AlgorithmParameterSpec parameters(String mode, Random random, int blockSize) {
        if (mode.contains("ECB")) return null;
        if (mode.contains("GCM")) return new GCMParameterSpec(128, randomBytes(random, 12 + random.nextInt(2)));
        // Counters that are about to carry out of their last 1 to 16 bytes.
        byte[] initial = randomBytes(random, blockSize);
        Arrays.fill(initial, random.nextInt(blockSize), blockSize, (byte) -1);
        initial[blockSize - 1] -= (byte) random.nextInt(20);
        return new IvParameterSpec(initial);
    }

    static void check(String transformation, int... keySizes) throws Exception {
        Random random = new Random(1);
        Cipher cipher = Cipher.getInstance(transformation);
        long checksum = 0;
        for (int step = 0; step < 800; step++) {
            int length = step % 400, start = step % 7, cut = random.nextInt(length + 1);
            byte[] keyBytes = randomBytes(random, keySizes[step % keySizes.length]);
            SecretKeySpec key = new SecretKeySpec(keyBytes, transformation.split("/")[0]);
            AlgorithmParameterSpec parameters = parameters(transformation, random, cipher.getBlockSize());
            byte[] plain = randomBytes(random, start + length), sealed = new byte[length + 48];

            cipher.init(ENCRYPT_MODE, key, parameters);
            int size = cipher.update(plain, start, cut, sealed, 3);
            size += cipher.doFinal(plain, start + cut, length - cut, sealed, 3 + size);
            for (byte each : sealed) checksum = checksum * 1_000_003 + each;

            cipher.init(DECRYPT_MODE, key, parameters);
            equal(length, cipher.doFinal(sealed, 3, size, sealed, start));
            that(Arrays.equals(plain, start, start + length, sealed, start, start + length));
        }
        System.out.println(transformation + " " + Long.toHexString(checksum));
    }

    public static void main(String[] arguments) throws Exception {
        for (String mode : new String[] {"ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding"})
            check("AES/" + mode, 16, 24, 32);
        check("DES/CBC/PKCS5Padding", 8);
        check("DES/CTR/NoPadding", 8);
    }
}
