package cache;

import static support.Check.*;

import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

// Intrinsics that reach into the library's fields work when those classes are restored, and so are never defined.
//
// only in default: it chooses the options of the processes that it starts
public class RestoredIntrinsics {
    static Object garbage;

    // An offset that was left at zero reads the header, which passes for null until the object has an age.
    static void age() {
        for (int round = 0; round < 10_000; round++) garbage = new byte[1000];
    }

    static String scramble() throws Exception {
        byte[] data = new byte[256];
        for (String mode : List.of("CTR", "CBC", "ECB")) {
            Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
            IvParameterSpec start = mode.equals("ECB") ? null : new IvParameterSpec(new byte[16]);
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), start);
            age();
            for (int round = 0; round < 300; round++) data = cipher.doFinal(data);
        }
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            for (int round = 0; round < 300; round++) data[round % data.length] ^= digest.digest(data)[0];
        }
        return HexFormat.of().formatHex(data);
    }

    static String run(String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), RestoredIntrinsics.class.getName(), "child"));
        return new String(new ProcessBuilder(command).redirectErrorStream(true).start().getInputStream().readAllBytes());
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            System.out.print(scramble());
            return;
        }
        String expected = run("-Xshare:off", "-Xint");
        equal(512, expected.length());
        for (int round = 0; round < 6; round++)
            equal(expected, run("-XX:CacheDirectory=cache", "-Xmn8m", "-Xbatch",
                "-XX:QuickThreshold=20", "-XX:FullThreshold=100"));
    }
}
