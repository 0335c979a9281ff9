package cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static support.Check.*;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

// One process saves the code of support/Subject.java, and others, whose metadata lies elsewhere, restore or refuse it.
//
// only in default: it chooses the options of the processes that it starts
public class SavedCode {
    static final Map<String, Integer> RESULTS = Map.ofEntries(
        Map.entry("callee", 11), Map.entry("layout", 107), Map.entry("constant", 30), Map.entry("identity", 0),
        Map.entry("kinship", 1), Map.entry("virtual", 0), Map.entry("constantLambda", 81),
        Map.entry("capturingLambda", 14), Map.entry("passedLambda", 6),
        Map.entry("concatenation", "<42:cezve>".hashCode()), Map.entry("rarePath", 12), Map.entry("loop", 300_000),
        Map.entry("late", 32), Map.entry("broken", 1), Map.entry("unrelated", 81), Map.entry("inherited", 1),
        Map.entry("cloned", 1));
    // Their callers stay interpreted, so each of these runs its own code whatever the compiler would inline.
    static final String COMPILED =
        "cache/support/*.applyAsInt,*.area,*.recurring,cache/support/Subject."
        + String.join(",cache/support/Subject.", RESULTS.keySet());
    static final String CLASS_PATH = System.getProperty("java.class.path");

    record Run(String output) {
        boolean matches(String pattern) { return Pattern.compile(pattern, Pattern.MULTILINE).matcher(output).find(); }

        Run has(String pattern) { return require(matches(pattern), "lacks " + pattern); }

        Run lacks(String pattern) {
            Matcher matcher = Pattern.compile("(" + pattern + ").*", Pattern.MULTILINE).matcher(output);
            return matcher.find() ? require(false, "has " + matcher.group()) : this;
        }

        Run require(boolean holds, String fault) {
            if (!holds) throw new AssertionError(output + "\nThis output " + fault);
            return this;
        }

        Run logs(String event, String method, String detail) {
            return has("^" + event + " \\S+ cache.support.Subject." + method + "\\(.*\\)" + detail);
        }

        Run computes(Map<String, Integer> changes) {
            Map<String, Integer> results = new HashMap<>(RESULTS);
            results.putAll(changes);
            results.forEach((name, value) -> has("^" + name + " = " + value + "$"));
            return this;
        }

        Run restoresAll() { return has("^restored full").lacks("^(saved|not saved|refused) ").has("profiles: 0 saved"); }

        Run restoresNothing() { return has("^saved full").lacks("^restored "); }

        String after(String start) {
            return output.lines().filter(line -> line.startsWith(start)).findFirst().get().substring(start.length());
        }
    }

    static Run run(Path directory, boolean isShifted, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
            System.getProperty("java.home") + "/bin/java", "-cp", CLASS_PATH, "-XX:CacheDirectory=" + directory,
            "-XX:-UseBootImage", "-XX:-CacheClasses", "-XX:-CacheObjects", "-XX:StarterThreshold=4",
            "-Xlog:jit+cache,deoptimization:stdout:none", "-Xbatch", "-XX:QuickThreshold=20", "-XX:FullThreshold=200",
            "-XX:CompileOnly=" + COMPILED));
        command.addAll(List.of(options));
        command.add("cache.support.Subject");
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        if (isShifted)
            builder.environment().merge("LD_PRELOAD", System.getProperty("java.library.path") + "/libSavedCode.so",
                (earlier, ours) -> earlier + ":" + ours);
        Process process = builder.start();
        Run run = new Run(new String(process.getInputStream().readAllBytes()));
        return run.require(process.waitFor() == 0, "is of a process that failed");
    }

    static Path archiveIn(Path directory) {
        File[] files = directory.toFile().listFiles();
        equal(1, files.length);
        return files[0].toPath();
    }

    static Path newDirectory() throws IOException { return Files.createTempDirectory(Path.of("."), "code"); }

    static Path original;

    static Path directoryWith(byte[] archive) throws IOException {
        return Files.write(newDirectory().resolve(archiveIn(original).getFileName()), archive).getParent();
    }

    static byte[] originalArchive() throws IOException { return Files.readAllBytes(archiveIn(original)); }

    static Run rerun(String... options) throws Exception {
        return run(directoryWith(originalArchive()), true, options);
    }

    /** A class path on which Subject's class `name`2 has taken the name and place of `name`1. */
    static String replacing(String name) throws IOException {
        Path root = newDirectory(), file = root.resolve("cache/support/Subject$" + name + "1.class");
        Files.createDirectories(file.getParent());
        try (InputStream twin = ClassLoader.getSystemResourceAsStream("cache/support/Subject$" + name + "2.class")) {
            String bytes = new String(twin.readAllBytes(), ISO_8859_1);
            Files.writeString(file, bytes.replace(name + "2", name + "1"), ISO_8859_1);
        }
        return "--class-path=" + root + ":" + CLASS_PATH;
    }

    static void codeMovesToAnotherProcess() throws Exception {
        Run first = run(original, false).computes(Map.of()).restoresNothing().lacks("^not saved |saved full .*recurring");
        for (String method : List.of("constantLambda", "capturingLambda", "passedLambda"))
            first.logs("saved full", method, ": .* [1-9]\\d* bytecodes inlined");
        // A method that is warm in every run, and hot in none, gets full code from its saved profile.
        run(original, false).computes(Map.of()).logs("saved full", "recurring", ": .* [1-9]\\d* bytecodes inlined");

        byte[] settled = originalArchive();
        Path directory = directoryWith(settled);
        Run third = run(directory, true, "-Drenumber=true", "-XX:+PrintCompilation").computes(Map.of()).restoresAll();
        equal(-1, Arrays.mismatch(settled, Files.readAllBytes(archiveIn(directory))));
        third.lacks("class-guess").lacks(" quick ").logs("restored full", "recurring", "");
        third.require(!first.after("lambda ").equals(third.after("lambda ")), "has the first run's class name");
        long shift = Long.decode(third.after("address ")) - Long.decode(first.after("address "));
        third.require(shift > 32 << 20, "shows that metaspace has not moved");
        for (String method : RESULTS.keySet()) {
            third.logs("restored starter", method, "");
            third.logs("restored full", method, method.equals("loop") ? " @\\d+" : "");
        }
        // Starter code comes before the first call, and full code waits, but neither initializes anything.
        third.has("(?s)restored starter \\S+ \\S+late\\(.*late is called.*waiting full \\S+ \\S+late\\(.*Late is initialized"
            + ".*restored full \\S+ \\S+late\\(");
    }

    static void recordsHoldNoAddress() throws Exception {
        Path directory = newDirectory();
        run(directory, true);
        run(directory, true);
        equal(-1, Arrays.mismatch(originalArchive(), Files.readAllBytes(archiveIn(directory))));
    }

    static void changedClassesAreRefused() throws Exception {
        rerun(replacing("Callee")).computes(Map.of("callee", 12)).logs("restored starter", "callee", "")
            .logs("refused full", "callee", ": a class is different.*Callee1").logs("restored full", "layout", "");
        // Derived itself is the same, but its field has moved.
        rerun(replacing("Base")).computes(Map.of()).logs("restored starter", "layout", "")
            .logs("refused full", "layout", ": a class is different").logs("restored full", "callee", "");
        // Code that uses only a field of the edited class holds.
        rerun(replacing("Root")).computes(Map.of("inherited", 2)).logs("restored full", "unrelated", "")
            .logs("refused full", "inherited", ": a class is different.*Root1");
        // Copyable is the same, and so is its size, but it has inherited another field.
        rerun(replacing("Padded")).computes(Map.of("cloned", 3));
    }

    static void starterCodeLinksToWhatIsThere() throws Exception {
        rerun(replacing("Late")).computes(Map.of("late", 38)).logs("restored starter", "late", "")
            .has("starter .*late: none at").logs("saved starter", "late", "");
        rerun(replacing("Broken")).computes(Map.of("broken", -1)).logs("restored starter", "broken", "");
    }

    static void changedConstantsAreRefused() throws Exception {
        Path directory = directoryWith(originalArchive());
        String[] options = {"-Dfactor=5", "-Dalias=true", "-Destrange=true", "-Dsquare=true"};
        Map<String, Integer> changes = Map.of("constant", 50, "identity", 1, "kinship", 0, "virtual", 4);
        run(directory, true, options).computes(changes)
            .logs("restored starter", "constant", "")
            .logs("refused full", "constant", ": another answer at FINAL_VALUE")
            .logs("refused full", "identity", ": another answer").logs("refused full", "kinship", ": another answer")
            .logs("refused full", "virtual", ": an assumption is false at ONE_METHOD").logs("restored full", "callee", "");
        // Both versions are kept, and each run finds its own.
        run(directory, false, options).computes(changes).logs("restored full", "constant", "").lacks("^saved .*constant");
        run(directory, false).computes(Map.of()).logs("restored full", "constant", "").lacks("^saved .*constant");
        run(directory, false, "-Dfactor=7").computes(Map.of("constant", 70))
            .logs("not saved full", "constant", ": its constants differ from run to run");
    }

    static void lostBetsAreRemembered() throws Exception {
        Path directory = directoryWith(originalArchive());
        Map<String, Integer> late =
            Map.of("late virtual", 4, "late passedLambda", 36, "late rarePath", "rarePath".length());
        Run run = run(directory, true, "-Dsurprise=true", "-XX:CollectEvery=499", "-XX:+VerifyAfterGC").computes(late);
        for (String method : List.of("virtual", "passedLambda", "rarePath"))
            run.logs("restored full", method, "").logs("saved full", method, "");
        run.has("division-by-zero");
        // While the last version waits for a class, the one before it serves.
        run(directory, true, "-Dsurprise=true", "-XX:+PrintCompilation").computes(late)
            .logs("waiting full", "virtual", ": a class is not loaded.*Square").has("class-guess at .*virtual")
            .lacks("^saved full| quick ");
    }

    static void eachConfigurationHasItsOwnCode() throws Exception {
        Path directory = directoryWith(originalArchive());
        // Under AddressSanitizer, references are wide in any case.
        if (sun.misc.Unsafe.ARRAY_OBJECT_INDEX_SCALE == 4)
            run(directory, true, "-XX:-UseCompressedOops").computes(Map.of()).restoresNothing();
        for (String option : List.of("-XX:UseAVX=0", "-XX:-Inline", "-XX:+UseG1GC"))
            run(directory, true, option).computes(Map.of()).restoresNothing();
        run(directory, false, "-XX:-UseCompressedOops").computes(Map.of()).logs("restored full", "callee", "");
        run(directory, false, "-XX:TieredStopAtLevel=1").computes(Map.of()).logs("restored starter", "callee", "")
            .logs("saved quick", "callee", "").lacks("^restored full");
        run(directory, true, "-XX:TieredStopAtLevel=1").computes(Map.of()).logs("restored quick", "callee", "");
        run(directory, true, "-Xmx100m", "-XX:+UseSerialGC").computes(Map.of()).restoresAll();
    }

    public static void main(String[] arguments) throws Throwable {
        original = newDirectory();
        codeMovesToAnotherProcess();
        recordsHoldNoAddress();
        changedClassesAreRefused();
        starterCodeLinksToWhatIsThere();
        changedConstantsAreRefused();
        lostBetsAreRemembered();
        eachConfigurationHasItsOwnCode();
    }
}
