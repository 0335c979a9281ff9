package cache;

import static support.Check.*;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.Collectors;

// Runs of support/Surroundings.java see the same library whether its classes and boot layer are built or restored.
//
// skip in default: it chooses the options of the processes that it starts, so one mode is enough
// skip in compiled: the same
// skip in optimized: the same
// skip in deoptimizing: the same
// skip in wide: the same
// skip in gc-stress: the same
public class LibraryObjects {
    static final String LAYER = "restored the boot layer", CORE = "restored the core";

    record Run(String log, List<String> results, String varying) {
        Run logs(String text) {
            if (!log.contains(text)) throw fail(log + "\nThis log lacks: " + text);
            return this;
        }

        Run lacks(String text) {
            if (log.contains(text)) throw fail(log + "\nThis log has: " + text);
            return this;
        }
    }

    static Run run(String options) throws Exception {
        List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xint", "-Xlog:cache:file=log", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(options.trim().split(" +")));
        command.add("cache.support.Surroundings");
        Files.deleteIfExists(Path.of("log"));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes());
        if (process.waitFor() != 0 || !output.contains("constants true")) throw fail(command + "\n" + output);
        Map<Boolean, List<String>> lines = output.lines().collect(Collectors.partitioningBy(line -> line.startsWith("varies")));
        return new Run(Files.readString(Path.of("log")), lines.get(false), lines.get(true).get(0));
    }

    /** Returns the run, having checked it against one that restores nothing. */
    static Run compare(String cache, String options) throws Exception {
        Run warm = run(cache + " " + options);
        equal(run("-Xshare:off " + options).lacks(LAYER).lacks(CORE).results, warm.results);
        return warm;
    }

    static void userCache(String options) throws Exception {
        Path directory = Files.createTempDirectory(Path.of(""), "cache");
        String cache = "-XX:-UseBootImage -XX:CacheDirectory=" + directory;
        run(cache + " " + options).lacks(LAYER).lacks(CORE);
        run(cache + " " + options).logs(LAYER).lacks(CORE);
        run(cache + " " + options).logs("saved the core");
        compare(cache, options).logs(LAYER).logs(CORE).lacks("saved ");
        run(cache + " -Xmx16m " + options).logs(LAYER).lacks(CORE);

        // The core is most of the file, and its last part.
        try (var files = Files.list(directory);
             var pack = new RandomAccessFile(files.filter(file -> file.toString().endsWith(".pack"))
                 .max(Comparator.comparing(file -> file.toFile().length())).get().toFile(), "rw")) {
            pack.seek(pack.length() - (2 << 20));
            pack.writeLong(0x0123456789abcdefL);
        }
        run(cache + " " + options).lacks(CORE).logs("saved the core");
        run(cache + " " + options).logs(CORE);
    }

    public static void main(String[] arguments) throws Exception {
        String image = "-XX:-UseCache -XX:BootImage=image";
        run(image + " -XX:+MakeBootImage -Dprobe=training");  // Saves the layer.
        run(image + " -XX:+MakeBootImage -Dprobe=training");  // Plans the core.
        run(image + " -XX:+MakeBootImage -Dprobe=training").logs("java/lang/ref/Reference is initialized in each run")
            .logs("java/lang/Integer$IntegerCache is initialized in each run").lacks("java/lang/Long$LongCache is");

        Set<String> orders = new HashSet<>();
        for (String options : List.of(
                 "-Dprobe=mine -Dfile.encoding=ISO-8859-1 -Duser.language=de -XX:ActiveProcessorCount=5 -ea " +
                 "-Djava.lang.Integer.IntegerCache.high=2000 -XX:+UseSerialGC -XX:+VerifyBeforeGC",
                 "--add-opens=java.base/java.util=ALL-UNNAMED --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED " +
                 "--add-reads=java.xml=ALL-UNNAMED --add-opens=no.such/module=ALL-UNNAMED -XX:+VerifyBeforeGC",
                 "-Xmx16m -XX:+UseG1GC -XX:+VerifyBeforeGC -Djava.security.manager=allow"))
            orders.add(compare(image, options).logs(LAYER).logs(CORE).varying);
        orders.add(run(image).varying);
        that(orders.size() > 1);

        compare(image, "-esa").lacks(LAYER).lacks(CORE);
        compare(image, "--module-path=.").lacks(LAYER).logs(CORE);
        compare(image, "--patch-module=java.base=.").lacks(LAYER).lacks(CORE);

        userCache("-XX:-UseCompressedOops -XX:+VerifyBeforeGC --limit-modules=jdk.jartool,jdk.unsupported " +
                  "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
        String incubating = "-XX:CacheDirectory=incubating --add-modules=jdk.incubator.vector";
        run(incubating);
        that(run(incubating).lacks(LAYER).results.get(0).startsWith("WARNING: Using incubator modules"));
    }
}
