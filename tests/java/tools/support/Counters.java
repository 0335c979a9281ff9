package tools.support;

import static support.Check.*;
import static tools.support.Self.*;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sun.jvmstat.monitor.*;

/** The counters, as the JDK's own reader sees them: the first argument names what is to be checked. */
public class Counters {
    static byte[] kept, garbage;

    static MonitoredVm monitor(long process) throws Exception {
        VmIdentifier identifier = new VmIdentifier("//" + process);
        return MonitoredHost.getMonitoredHost(identifier).getMonitoredVm(identifier);
    }

    static long number(MonitoredVm vm, String name) {
        try {
            return (Long) vm.findByName(name).getValue();
        } catch (MonitorException failure) {
            throw new AssertionError(failure);
        }
    }

    static Map<String, String> jstat(String option) throws Exception {
        List<String[]> lines = tool("jstat", option, PID).lines().map(line -> line.trim().split(" +")).toList();
        Map<String, String> columns = new HashMap<>();
        for (int index = 0; index < lines.get(0).length; index++) columns.put(lines.get(0)[index], lines.get(1)[index]);
        return columns;
    }

    static void collectYoung(MonitoredVm vm) throws InterruptedException {
        var young = ManagementFactory.getGarbageCollectorMXBeans().get(0);
        long count = young.getCollectionCount();
        while (young.getCollectionCount() == count) garbage = new byte[1000];
        eventually(() -> number(vm, "sun.gc.collector.0.invocations") == count + 1);
    }

    /** Under Serial, with 16 MB of eden, 4 MB for each survivor space and 24 MB for old objects. */
    static void spaces() throws Exception {
        MonitoredVm vm = monitor(0);
        System.gc();
        kept = new byte[1 << 20];
        collectYoung(vm);
        int occupied = number(vm, "sun.gc.generation.0.space.1.used") > 0 ? 1 : 2;
        that(number(vm, "sun.gc.generation.0.agetable.bytes.01") >= kept.length);
        collectYoung(vm);
        equal(0, number(vm, "sun.gc.generation.0.space." + occupied + ".used"));
        that(number(vm, "sun.gc.generation.0.space." + (3 - occupied) + ".used") >= kept.length);
        that(number(vm, "sun.gc.generation.0.agetable.bytes.02") >= kept.length);
        equal("Allocation Failure", vm.findByName("sun.gc.lastCause").getValue());
        Map<String, String> columns = jstat("-gc");
        equal(List.of("16384.0", "4096.0", "4096.0", "24576.0", "1"),
                List.of("EC", "S0C", "S1C", "OC", "FGC").stream().map(columns::get).toList());
    }

    static void everyOption() throws Exception {
        eventually(() -> Files.exists(COUNTERS));
        MonitoredVm vm = monitor(0);
        eventually(() -> number(vm, "sun.ci.totalCompiles") > 0);
        for (String option : List.of("-class", "-gccapacity", "-gcnew", "-gcnewcapacity", "-gcoldcapacity",
                "-printcompilation"))
            jstat(option).forEach((column, value) -> that(!value.equals("-")));
        has(tool("jps", "-q"), "^" + PID + "$");
        has(tool("jcmd", PID, "PerfCounter.print"), "^sun.rt.javaCommand=\"tools.support.Counters everyOption\"$",
                "^java.threads.live=[1-9]", "^sun.ci.totalCompiles=[1-9]");
    }

    static void await() throws Exception { System.in.read(); }

    static Process startAnother() throws Exception {
        Process process = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-XX:+StartAttachListener",
                "-cp", System.getProperty("java.class.path"), Counters.class.getName(), "await").start();
        eventually(() -> Files.exists(fileOf(process)));
        return process;
    }

    static Path fileOf(Process process) { return COUNTERS.resolveSibling(String.valueOf(process.pid())); }

    static Path socketOf(Process process) { return SOCKET.resolveSibling(".java_pid" + process.pid()); }

    static void filesAreRemoved() throws Exception {
        Process killed = startAnother();
        killed.toHandle().destroyForcibly();
        killed.waitFor();
        Files.delete(socketOf(killed));
        Process ending = startAnother();
        that(!Files.exists(fileOf(killed)) && Files.exists(socketOf(ending)));
        ending.getOutputStream().close();
        equal(0, ending.waitFor());
        that(!Files.exists(fileOf(ending)) && !Files.exists(socketOf(ending)));
    }

    static void unshared() throws Exception {
        that(number(monitor(0), "java.cls.loadedClasses") > 100);
        that(!Files.exists(COUNTERS));
    }

    static void switchedOff() throws Exception {
        same(null, monitor(0).findByName("java.cls.loadedClasses"));
        that(!Files.exists(COUNTERS));
    }

    public static void main(String[] arguments) throws Throwable {
        Counters.class.getDeclaredMethod(arguments[0]).invoke(null);
    }
}
