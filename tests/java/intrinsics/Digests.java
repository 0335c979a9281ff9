package intrinsics;

import static support.Check.*;

import java.security.MessageDigest;
import java.util.HexFormat;

/** A chain of digests of messages of every short length, at many offsets, against Python's hashlib. */
// flags: -Xbatch
public class Digests {
    static String chain(String algorithm) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        byte[] message = new byte[700], hash = {};
        for (int index = 0; index < message.length; index++) message[index] = (byte) (index * index + index / 7);
        for (int length = 0; length < 600; length++) {
            digest.update(message, length % 17, length);
            hash = digest.digest(hash);
        }
        return HexFormat.of().formatHex(hash, 0, 16);
    }

    public static void main(String[] arguments) throws Exception {
        // The second time, everything is compiled from the first message on.
        for (int time = 0; time < 2; time++) {
            equal("b0949e3cb8ac894a3b30ec6d3a96046b", chain("MD5"));
            equal("34498729b42e51e37325d931d3787646", chain("SHA-1"));
            equal("bc7a5a79154a2b4779ab394ae27e05d3", chain("SHA-224"));
            equal("82e9069505fbc75f5a52b2ee736192f6", chain("SHA-256"));
            equal("51802aedcf3c867385029bec8fad8623", chain("SHA-384"));
            equal("c2364d6db88f81490dba8c70e1447133", chain("SHA-512"));
            equal("416c4bbd0e7abdc42e45658c49da90ee", chain("SHA3-256"));
        }
    }
}
