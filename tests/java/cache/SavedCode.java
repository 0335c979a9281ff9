package cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static support.Check.*;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

// One process saves the code of support/Subject.java, and others, whose metadata lies elsewhere, restore or refuse it.
//
// skip in default: it chooses the options of the processes that it starts, so one mode is enough
// skip in compiled: the same
// skip in optimized: the same
// skip in deoptimizing: the same
// skip in wide: the same
// skip in gc-stress: the same
public class SavedCode {
    static final Map<String, Integer> RESULTS = Map.ofEntries(
        Map.entry("callee", 11), Map.entry("layout", 107), Map.entry("constant", 30), Map.entry("identity", 0),
        Map.entry("kinship", 1), Map.entry("virtual", 0), Map.entry("constantLambda", 81),
        Map.entry("capturingLambda", 14), Map.entry("passedLambda", 6),
        Map.entry("concatenation", "<42:cezve>".hashCode()), Map.entry("rarePath", 12), Map.entry("loop", 300_000));
    // Their callers stay interpreted, so each of these runs its own code whatever the compiler would inline.
    static final String COMPILED =
        "cache/support/*.applyAsInt,cache/support/Subject." + String.join(",cache/support/Subject.", RESULTS.keySet());
    static final String CLASS_PATH = System.getProperty("java.class.path");

    record Run(String output) {
        boolean matches(String pattern) { return Pattern.compile(pattern, Pattern.MULTILINE).matcher(output).find(); }

        Run has(String pattern) { return require(matches(pattern), "lacks " + pattern); }

        Run lacks(String pattern) { return require(!matches(pattern), "has " + pattern); }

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

        Run restoresAll() { return has("^restored full").lacks("^(saved|not saved|refused|missing) "); }

        Run restoresNothing() { return has("^read 0 records").lacks("^restored "); }

        String after(String start) {
            return output.lines().filter(line -> line.startsWith(start)).findFirst().get().substring(start.length());
        }
    }

    static Run run(Path directory, boolean isShifted, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
            System.getProperty("java.home") + "/bin/java", "-cp", CLASS_PATH, "-XX:SavedCodeDirectory=" + directory,
            "-XX:-UseBootImage",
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
        Run first = run(original, false, "-Xlog:jit+inlining:stdout:none").computes(Map.of()).restoresNothing();
        first.lacks("^not saved ");
        first.has("constantLambda@.*\\$\\$Lambda.*applyAsInt.*: inlined").has("passedLambda@.*\\$\\$Lambda.*: inlined");
        first.has("capturingLambda@.*\\$\\$Lambda.*applyAsInt.*: inlined").has("StringConcatHelper.prepend.*: inlined");

        Run second = rerun("-Drenumber=true").computes(Map.of()).restoresAll().lacks("class-guess");
        second.require(!first.after("lambda ").equals(second.after("lambda ")), "has the first run's class name");
        long shift = Long.decode(second.after("address ")) - Long.decode(first.after("address "));
        second.require(shift > 32 << 20, "shows that metaspace has not moved");
        for (String level : List.of("restored quick", "restored full")) {
            for (String method : RESULTS.keySet()) second.logs(level, method, method.equals("loop") ? " @\\d+" : "");
        }
    }

    static void recordsHoldNoAddress() throws Exception {
        Path directory = newDirectory();
        run(directory, true);
        equal(-1, Arrays.mismatch(originalArchive(), Files.readAllBytes(archiveIn(directory))));
    }

    static void changedClassesAreRefused() throws Exception {
        rerun(replacing("Callee")).computes(Map.of("callee", 12))
            .logs("refused quick", "callee", ": a class is different.*Callee1")
            .logs("refused full", "callee", ": a class is different.*Callee1").logs("restored full", "layout", "");
        // Derived itself is the same, but its field has moved.
        rerun(replacing("Base")).computes(Map.of())
            .logs("refused quick", "layout", ": a class is different")
            .logs("refused full", "layout", ": a class is different").logs("restored full", "callee", "");
    }

    static void changedConstantsAreRefused() throws Exception {
        Path directory = directoryWith(originalArchive());
        String[] options = {"-Dfactor=5", "-Dalias=true", "-Destrange=true", "-Dsquare=true"};
        Map<String, Integer> changes = Map.of("constant", 50, "identity", 1, "kinship", 0, "virtual", 4);
        run(directory, true, options).computes(changes)
            .logs("refused quick", "constant", ": another answer at FINAL_VALUE")
            .logs("refused full", "constant", ": another answer at FINAL_VALUE")
            .logs("refused full", "identity", ": another answer").logs("refused full", "kinship", ": another answer")
            .logs("refused full", "virtual", ": no answer at ONE_METHOD").logs("restored full", "callee", "");
        // Both versions are kept, and each run finds its own.
        run(directory, false, options).computes(changes).restoresAll();
        run(directory, false).computes(Map.of()).restoresAll();
    }

    static void restoredCodeIsGivenUpLikeAnyOther() throws Exception {
        Run run = rerun("-Dsurprise=true", "-XX:CollectEvery=499", "-XX:+VerifyAfterGC")
            .computes(Map.of("late virtual", 4, "late passedLambda", 36, "late rarePath", "rarePath".length()));
        for (String method : List.of("virtual", "passedLambda", "rarePath"))
            run.logs("restored full", method, "").logs("saved full", method, "");
    }

    static void eachConfigurationHasItsOwnCode() throws Exception {
        Path directory = directoryWith(originalArchive());
        // Under AddressSanitizer, references are wide in any case.
        if (sun.misc.Unsafe.ARRAY_OBJECT_INDEX_SCALE == 4)
            run(directory, true, "-XX:-UseCompressedOops").computes(Map.of()).restoresNothing();
        for (String option : List.of("-XX:UseAVX=0", "-XX:-Inline", "-XX:+UseSerialGC"))
            run(directory, true, option).computes(Map.of()).restoresNothing();
        run(directory, false, "-XX:-UseCompressedOops").computes(Map.of()).restoresAll();
        run(directory, true, "-Xmx100m").computes(Map.of()).restoresAll();
    }

    static void faultsAreMisses() throws Exception {
        byte[] damaged = originalArchive();
        run(directoryWith(Arrays.copyOf(damaged, damaged.length - 1)), true).computes(Map.of()).restoresNothing();
        damaged[damaged.length / 2] ^= 4;
        Path directory = directoryWith(damaged);
        run(directory, true).computes(Map.of()).restoresNothing();
        run(directory, false).computes(Map.of()).restoresAll();

        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwx---"));
        run(directory, true).computes(Map.of()).restoresNothing().has("cannot write");
        run(archiveIn(original), true).computes(Map.of()).restoresNothing().has("cannot write");
    }

    public static void main(String[] arguments) throws Throwable {
        original = newDirectory();
        codeMovesToAnotherProcess();
        recordsHoldNoAddress();
        changedClassesAreRefused();
        changedConstantsAreRefused();
        restoredCodeIsGivenUpLikeAnyOther();
        eachConfigurationHasItsOwnCode();
        faultsAreMisses();
    }
}
