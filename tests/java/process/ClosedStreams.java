package process;

import static support.Check.*;

import java.nio.file.Files;
import java.nio.file.Path;

// A daemon may be started without standard streams, and close them. None of the VM's files may have taken their place.
//
// only in default: it chooses the options of the process that it starts
public class ClosedStreams {
    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            System.in.close();
            System.out.close();
            System.err.close();
            Files.writeString(Path.of("result"), Class.forName("java.sql.Struct").getName());
            return;
        }
        Process daemon = new ProcessBuilder("/bin/sh", "-c", "exec \"$@\" <&- >&- 2>&-", "sh",
            System.getProperty("java.home") + "/bin/java", "-cp", System.getProperty("java.class.path"),
            ClosedStreams.class.getName(), "daemon").start();
        equal(0, daemon.waitFor());
        equal("java.sql.Struct", Files.readString(Path.of("result")));
    }
}
