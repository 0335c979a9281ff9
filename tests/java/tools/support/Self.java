package tools.support;

import static support.Check.*;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Points tools at the VM that runs the test. */
public final class Self {
    public static final String PID = String.valueOf(ProcessHandle.current().pid());
    public static final Path SOCKET = Path.of("/tmp/.java_pid" + PID);
    public static final Path COUNTERS = Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), PID);

    /** Runs one of the JDK's tools, which must succeed, and returns what it printed. */
    public static String tool(String name, String... arguments) throws Exception { return tool(0, name, arguments); }

    public static String tool(int status, String name, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/" + name));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != status) throw fail(command + " ended otherwise: " + output);
        return output;
    }

    /** The VM must be listening already. */
    public static SocketChannel connect(String firstBytes) throws IOException {
        SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(SOCKET));
        channel.write(ByteBuffer.wrap(firstBytes.getBytes(StandardCharsets.UTF_8)));
        return channel;
    }

    /** The whole reply, with its status. */
    public static String send(String request) throws IOException {
        try (SocketChannel channel = connect(request)) {
            return new String(Channels.newInputStream(channel).readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    public static String jcmd(String line) throws IOException { return send("1\0jcmd\0" + line + "\0\0\0"); }

    public static void has(String output, String... patterns) {
        for (String pattern : patterns)
            if (!Pattern.compile(pattern, Pattern.MULTILINE).matcher(output).find())
                throw fail("no " + pattern + " in:\n" + output);
    }
}
