package harness;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the commands of the JDK that this VM belongs to. */
public final class Commands {
    private static final String FOLDER = System.getProperty("java.home") + "/bin/";

    public static boolean exists(String command) {
        return new File(FOLDER + command).exists();
    }

    /** The line's words are separated by spaces. The first is a command of the JDK, or an absolute path. */
    public static ProcessBuilder command(String line) {
        List<String> words = new ArrayList<>(List.of(line.split(" ")));
        words.set(0, Path.of(FOLDER).resolve(words.get(0)).toString());
        return new ProcessBuilder(words).redirectErrorStream(true);
    }

    public static long run(String line) throws Exception {
        Process process = command(line).start();
        process.getOutputStream().close();
        byte[] output = process.getInputStream().readAllBytes();
        if (process.waitFor() != 0) throw new AssertionError(line + " failed:\n" + new String(output));
        return 0;
    }

    /** Times a command from its start to its end. The first of the three runs fills Cezve's cache. */
    public static void timeCommand(String name, String line) throws Throwable {
        Sweep.job(name, 1, run -> run(line));
    }
}
