package compiler;

import static support.Check.*;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.file.Path;
import java.util.List;

// A method that is called all along keeps its full code while several cachefuls of other code come and go.
// skip in interpreted: it starts a VM of its own
// skip in compiled: it starts a VM of its own
// skip in optimized: it starts a VM of its own
// skip in deoptimizing: it starts a VM of its own
// skip in wide: it starts a VM of its own
// skip in gc-stress: it starts a VM of its own
public class ColdCodeEviction {
    public static class Passing implements Runnable {
        static String text;

        @Override public void run() {
            StringBuilder builder = new StringBuilder();
            for (int count = 0; count < 3; count++) builder.append(count).append(',').append(count * 7L).reverse();
            text = builder.toString();
        }
    }

    public static class Churn {
        static int steady(int value) { return value * 31 + 7; }

        static int once(int value) { return value * 37 + 5; }

        public static void main(String[] arguments) throws Throwable {
            MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(each -> each.getName().contains("Code")).findFirst().get();
            byte[] bytes = Churn.class.getResourceAsStream("ColdCodeEviction$Passing.class").readAllBytes();
            var lookup = java.lang.invoke.MethodHandles.lookup();
            for (int call = 0; call < 200; call++) once(call);
            for (int round = 0; round < 1500; round++) {
                Class<?> copy = lookup.defineHiddenClass(bytes, true, java.lang.invoke.MethodHandles.Lookup.ClassOption.STRONG).lookupClass();
                Runnable passing = (Runnable) copy.getConstructor().newInstance();
                for (int call = 0; call < 60; call++) passing.run();
                for (int call = 0; call < 60; call++) steady(call);
                that(pool.getUsage().getCommitted() <= 1 << 20);
            }
        }
    }

    static long count(List<String> lines, String part) { return lines.stream().filter(line -> line.contains(part)).count(); }

    public static void main(String[] arguments) throws Throwable {
        Process child = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:ReservedCodeCacheSize=1m", "-Xbatch", "-XX:QuickThreshold=2", "-XX:FullThreshold=40",
                "-XX:CompileOnly=*Passing*.run,*Churn.steady,*Churn.once", "-XX:+PrintCompilation",
                "-cp", System.getProperty("java.class.path"), Churn.class.getName()).redirectErrorStream(true).start();
        List<String> log = child.inputReader().lines().toList();
        equal(0, child.waitFor());
        that(count(log, "::run retired: the code cache is full") > 500);
        equal(1L, count(log, "full compiler.ColdCodeEviction$Churn::once retired: the code cache is full"));
        equal(1L, count(log, "full compiler.ColdCodeEviction$Churn::steady"));
    }
}
