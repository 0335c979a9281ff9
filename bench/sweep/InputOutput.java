import static harness.Sweep.*;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.stream.Stream;
import java.util.zip.*;

/** Files, archives, pipes, loopback sockets and processes: the library's own native code, and the way to it. */
public class InputOutput {
    static byte[] text(int size) {
        StringBuilder text = new StringBuilder();
        for (int line = 0; text.length() < size; line++) text.append("line ").append(line * 7919 % 10_007).append('\n');
        return text.substring(0, size).getBytes();
    }

    static void files() throws Throwable {
        for (int size : new int[] {64, 1 << 20}) {
            byte[] bytes = text(size);
            Path path = Files.write(Path.of("file" + size), bytes);
            time("Files.readAllBytes of " + size, i -> Files.readAllBytes(path).length);
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
                time("RandomAccessFile, write and read " + size, i -> {
                    file.seek(0);
                    file.write(bytes);
                    file.seek(0);
                    return file.read(bytes);
                });
                ByteBuffer buffer = ByteBuffer.allocate(size);
                time("FileChannel, read " + size, i -> file.getChannel().read(buffer.clear(), 0));
            }
        }
        Path large = Path.of("file" + (1 << 20));
        time("read the lines of 1 MB", i -> {
            try (Stream<String> lines = Files.lines(large)) {
                return lines.count();
            }
        });
        time("map and touch 1 MB", i -> {
            try (FileChannel channel = FileChannel.open(large, READ)) {
                ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
                long sum = 0;
                for (int offset = 0; offset < mapped.limit(); offset += 64) sum += mapped.get(offset);
                return sum;
            }
        });
        time("open and close a FileInputStream", i -> { new FileInputStream("file64").close(); return i; });
        time("File.length and Files.size", i -> new File("file64").length() + Files.size(large));
        Path folder = Files.createDirectory(Path.of("folder"));
        for (int index = 0; index < 200; index++) Files.createFile(folder.resolve("entry" + index));
        time("list 200 files", i -> folder.toFile().list().length);
        time("walk 200 files", i -> {
            try (Stream<Path> paths = Files.walk(folder)) {
                return paths.count();
            }
        });
        try (PrintStream stream = new PrintStream(new FileOutputStream("/dev/null"), true)) {
            time("println", i -> { stream.println("a line of the log"); return i; });
        }
    }

    static void archives() throws Throwable {
        byte[] bytes = text(2000);
        try (ZipOutputStream zip = new ZipOutputStream(new FileOutputStream("archive.zip"))) {
            for (int index = 0; index < 500; index++) {
                zip.putNextEntry(new ZipEntry("entry" + index));
                zip.write(bytes);
            }
        }
        time("open a zip of 500 and read one", i -> {
            try (ZipFile zip = new ZipFile("archive.zip")) {
                return zip.getInputStream(zip.getEntry("entry" + i % 500)).readAllBytes().length;
            }
        });
        time("gzip 2 KB and back", i -> {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream stream = new GZIPOutputStream(packed)) {
                stream.write(bytes);
            }
            try (InputStream stream = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
                return stream.readAllBytes().length;
            }
        });
    }

    /** One thread serves both ends, so that the scheduler plays no part. */
    static void connections() throws Throwable {
        ByteBuffer buffer = ByteBuffer.allocateDirect(64);
        Pipe pipe = Pipe.open();
        time("pipe, 64 bytes", i -> pipe.sink().write(buffer.clear()) + pipe.source().read(buffer.clear()));
        try (ServerSocketChannel server = ServerSocketChannel.open(); Selector selector = Selector.open()) {
            server.bind(new InetSocketAddress("127.0.0.1", 0));
            try (Socket client = new Socket("127.0.0.1", server.socket().getLocalPort());
                 SocketChannel accepted = server.accept()) {
                client.setTcpNoDelay(true);
                accepted.configureBlocking(false).register(selector, SelectionKey.OP_READ);
                byte[] bytes = new byte[64];
                time("socket and selector, 64 bytes", i -> {
                    client.getOutputStream().write(bytes);
                    selector.select(key -> {});
                    return accepted.read(buffer.clear());
                });
            }
            time("connect, accept and close", i -> {
                try (SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
                    client.setOption(StandardSocketOptions.SO_LINGER, 0);
                    server.accept().close();
                    return i;
                }
            });
        }
    }

    public static void main(String[] arguments) throws Throwable {
        files();
        archives();
        connections();
        time("spawn a process", i -> new ProcessBuilder("/bin/true").start().waitFor());
    }
}
