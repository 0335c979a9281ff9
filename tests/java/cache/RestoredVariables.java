package cache;

import static support.Check.*;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;

// A restored class is never defined, so whatever defining it leaves in a variable of the VM must be part of the core
// (Variables, in core_image.c). This looks for those that are not: they are set in a first run, and zero in a warm one.
//
// skip in sanitizer: its shadow memory makes plain data look like pointers, so no core is saved
// only in default: it chooses the options of the processes that it starts
public class RestoredVariables {
    static List<String> output(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes());
        if (process.waitFor() != 0) throw fail(output);
        return output.lines().toList();
    }

    static void loadBaseModule() throws Exception {
        try (var reader = ModuleLayer.boot().configuration().findModule("java.base").get().reference().open()) {
            for (String file : reader.list().toList())
                if (file.endsWith(".class") && file.contains("/"))
                    Class.forName(file.substring(0, file.lastIndexOf('.')).replace('/', '.'), false, null);
        }
    }

    static void printVariablesThatAreSet() throws Exception {
        String mapping = Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .filter(line -> line.endsWith("/libjvm.so")).findFirst().get();
        long start = Long.parseLong(mapping.substring(0, mapping.indexOf('-')), 16);
        try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "r")) {
            for (String symbol : Files.readAllLines(Path.of("symbols"))) {
                String[] parts = symbol.split(" ");  // Address, size, section and name.
                if (parts.length != 4 || !parts[2].equalsIgnoreCase("b")) continue;
                byte[] bytes = new byte[Integer.parseInt(parts[1], 16)];
                memory.seek(start + Long.parseLong(parts[0], 16));
                memory.readFully(bytes);
                if (!Arrays.equals(bytes, new byte[bytes.length])) System.out.println("set " + symbol);
            }
        }
    }

    static List<String> run() throws Exception {
        return output(System.getProperty("java.home") + "/bin/java", "-Xint", "-Xmn64m", "-XX:MetaspaceSize=256m",
            "-XX:-UsePerfData", "-XX:-UseBootImage", "-XX:CacheDirectory=cache", "-Xlog:cache", "-cp",
            System.getProperty("java.class.path"), RestoredVariables.class.getName(), "child");
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            loadBaseModule();
            System.gc();  // Starts the threads that would otherwise start with time.
            printVariablesThatAreSet();
            return;
        }
        String library = System.getProperty("java.home") + "/lib/server/libjvm.so";
        Files.write(Path.of("symbols"), output("nm", "--print-size", library));
        List<String> first = run();  // Saves the boot layer.
        run();                       // Plans the core.
        run();                       // Saves it.
        List<String> warm = run();
        that(warm.stream().anyMatch(line -> line.contains("restored the core")));
        that(first.stream().anyMatch(line -> line.endsWith(" intrinsic_members")));
        equal(List.of(), first.stream().filter(line -> line.startsWith("set ") && !warm.contains(line)).toList());
    }
}
