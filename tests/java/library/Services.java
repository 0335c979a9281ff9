package library;

import static support.Check.*;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.security.*;
import java.time.*;
import java.util.HexFormat;
import java.util.zip.*;

/** Parts of the library that bring native libraries, or other modules, with them. */
public class Services {
    static void files() throws IOException {
        Path path = Files.writeString(Path.of("naïve.txt"), "contents");
        try (FileChannel channel = FileChannel.open(path)) {
            equal('t', channel.map(FileChannel.MapMode.READ_ONLY, 0, 8).get(3));
        }
        thrown(FileNotFoundException.class, () -> new FileInputStream("absent"));
    }

    static void compression() throws IOException {
        byte[] plain = "repeated ".repeat(1000).getBytes();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream stream = new GZIPOutputStream(packed)) {
            stream.write(plain);
        }
        equal(plain, new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes());
    }

    static void loopback() throws Throwable {
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0))) {
            Thread client = start(() -> {
                try (SocketChannel channel = SocketChannel.open(server.getLocalAddress())) {
                    System.gc();  // While the other thread is in a system call.
                    channel.write(ByteBuffer.wrap(new byte[] {42}));
                }
            });
            equal(42, server.accept().socket().getInputStream().read());
            client.join();
        }
    }

    public static void main(String[] arguments) throws Throwable {
        files();
        compression();
        loopback();
        byte[] digest = MessageDigest.getInstance("SHA-256").digest("abc".getBytes());
        equal("ba7816bf", HexFormat.of().formatHex(digest, 0, 4));
        equal("1.234,50", String.format(java.util.Locale.GERMANY, "%,.2f", 1234.5));
        equal(1, Instant.EPOCH.atZone(ZoneId.of("Europe/Paris")).getHour());
        that(Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 60_000);
        equal(3, new ProcessBuilder("sh", "-c", "exit 3").start().waitFor());
    }
}
