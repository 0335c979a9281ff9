package cache.support;

import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The program that CachedClasses runs: calls `run` of each class that it is given, and prints what came of it. */
public class Job {
    public static void main(String[] arguments) throws Exception {
        for (String argument : arguments) {
            switch (argument) {
                case "exit" -> System.exit(0);
                case "halt" -> Runtime.getRuntime().halt(0);
                case "terminate" -> {
                    new ProcessBuilder("/bin/sh", "-c", "kill -TERM $PPID").start();
                    Thread.sleep(Long.MAX_VALUE);
                }
                case "origin" -> System.out.println("result " + Job.class.getPackage().getImplementationVersion() + " "
                    + Job.class.getPackage().isSealed() + " " + Job.class.getProtectionDomain().getCodeSource());
                case "delete" -> Files.delete(Path.of("job.jar"));
                case "hashes" -> showHashes();
                case "unique" -> defineUniqueClass();
                default -> call(argument);
            }
        }
    }

    static void call(String name) throws ReflectiveOperationException {
        try {
            System.out.println("result " + Class.forName(name).getMethod("run").invoke(null));
        } catch (LinkageError error) {
            System.out.println("result " + error.toString().lines().findFirst().get());
        }
    }

    static void showHashes() throws InterruptedException {
        System.out.println("hash " + new Object().hashCode());
        // In a warm run, the library opens the jar only now, and starts a thread for it.
        Job.class.getResource("absent");
        Thread thread = new Thread(() -> System.out.println("hash " + new Job().hashCode()));
        thread.start();
        thread.join();
        System.out.println("hash " + new Job().hashCode() + " " + thread.hashCode());
    }

    static void defineUniqueClass() throws Exception {
        String bytes = Files.readString(Path.of("Template.class"), StandardCharsets.ISO_8859_1);
        bytes = bytes.replace("0000000000", Long.toString(System.nanoTime() % 1_000_000_000 + 1_000_000_000));
        MethodHandles.lookup().defineHiddenClass(bytes.getBytes(StandardCharsets.ISO_8859_1), true);
    }
}
