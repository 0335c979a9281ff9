package tools.support;

import static support.Check.*;
import static tools.support.Self.*;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.rmi.server.RMISocketFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.management.*;
import javax.management.remote.*;
import support.Classes;

/** The attach protocol and the diagnostic commands: the first argument names what is to be checked. */
public class Attaching {
    static final class Parcel {}

    static final String BEAN = "com.sun.management:type=DiagnosticCommand";

    static Object kept;

    static void stockTools() throws Exception {
        that(!Files.exists(SOCKET));
        has(tool("jinfo", "-flag", "NewRatio", PID), "^-XX:NewRatio=3$");
        equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(SOCKET)));
        tool("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", PID);
        has(tool("jinfo", PID), "^colour=teal$", "-XX:\\+HeapDumpOnOutOfMemoryError", "^jvm_args: .*-XX:NewRatio=3");

        Files.delete(SOCKET);
        kept = List.of(new Parcel(), new Parcel(), new Parcel());
        has(tool("jmap", "-histo:live", PID), "^ *\\d+: +3 +24 +tools.support.Attaching\\$Parcel$",
                " \\[B \\(java.base@", "^Total ");
        has(tool("jcmd", PID, "VM.version"), "^JDK 17");
    }

    static void commands() throws Exception {
        for (String name : jcmd("help").lines().filter(line -> line.matches("\\w+\\.\\w+")).toList())
            has(jcmd("help " + name), "\\A0\n" + name + "$", "^Syntax : " + name);
        has(jcmd("VM.uptime\n# a comment\nVM.version"), "^\\d+\\.\\d{3} s$", "^Cezve ");
        has(jcmd("VM.flags -all"), "bool HeapDumpOnOutOfMemoryError += false +\\{manageable\\} \\{default\\}$");
        has(jcmd("VM.classloader_stats"), " <boot class loader>$", "\\$AppClassLoader$", "^Total = \\d+ ");
        has(jcmd("VM.metaspace"), "^Total Usage - \\d+ loaders, \\d{3,} classes");
        has(jcmd("VM.native_memory summary scale=MB"), "^Java heap +\\d");
        has(jcmd("VM.dynlibs"), "/libjvm.so$");
        has(jcmd("GC.heap_info"), "Metaspace");
        has(jcmd("GC.finalizer_info"), "^No instances waiting");
        equal("0\n", jcmd("GC.run_finalization"));
        long collections = ManagementFactory.getGarbageCollectorMXBeans().get(1).getCollectionCount();
        equal("0\n", jcmd("GC.run"));
        equal(collections + 1, ManagementFactory.getGarbageCollectorMXBeans().get(1).getCollectionCount());

        has(jcmd("VM.set_flag MaxHeapSize 1g"), "\\A-1\n", "cannot be changed");
        has(jcmd("VM.set_flag HeapDumpGzipLevel 10"), "\\A-1\n", "outside the allowed range");
        has(jcmd("VM.set_flag HeapDumpGzipLevel"), "\\A-1\n", "'value' is mandatory");
        has(jcmd("Thread.print -l=maybe"), "\\A-1\n", "true or false");
        has(jcmd("Thread.print -l -l"), "\\A-1\n", "given twice");
        has(jcmd("help 'VM.flags"), "\\A-1\n", "Unmatched quote");
        has(jcmd("No.such_command"), "\\A-1\n", "Unknown diagnostic command");
    }

    static int fibonacci(int index) { return index < 2 ? index : fibonacci(index - 1) + fibonacci(index - 2); }

    static void compiledCode() throws Throwable {
        hot(() -> equal(13, fibonacci(7)));
        has(jcmd("Compiler.codelist"), "^\\d+ \\S+ \\w+ tools.support.Attaching::fibonacci ");
        has(jcmd("Compiler.codecache"), "used=[1-9]");
        equal("0\n", jcmd("Compiler.perfmap"));
        Path map = Path.of("/tmp/perf-" + PID + ".map");
        String lines = Files.readString(map);
        Files.delete(map);
        has(lines, "^[0-9a-f]+ [0-9a-f]+ \\w+ tools.support.Attaching::fibonacci$");
    }

    static void badRequests() throws Exception {
        List<SocketChannel> stalled = new ArrayList<>();
        for (String start : List.of("", "1", "1\0jcmd\0VM.ver")) {
            connect(start).close();
            stalled.add(connect(start));
        }
        connect("1\0jcmd\0VM.flags -all\0\0\0").close();
        equal("101\n", send("2\0jcmd\0help\0\0\0"));
        has(send("1\0getversion\0\0\0\0"), "\\A-1\n", "not recognized");
        has(send("1\0jcmd\0" + "x".repeat(100_000)), "\\A-1\n", "too long");
        for (String operation : List.of("dumpheap", "setflag", "%n%s"))
            has(send("1\0" + operation + "\0\0\0\0"), "\\A-1\n");
        has(jcmd("VM.version"), "\\A0\n");
        for (SocketChannel channel : stalled) channel.close();
    }

    static Thread startDaemon(String name, Runnable action) {
        Thread thread = new Thread(action, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void threads() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Object monitor = new Parcel();
        Phaser both = new Phaser(2);
        Thread east = startDaemon("east", () -> {
            lock.lock();
            both.arriveAndAwaitAdvance();
            synchronized (monitor) {}
        });
        Thread west = startDaemon("west\u001b", () -> {
            synchronized (monitor) {
                both.arriveAndAwaitAdvance();
                lock.lock();
            }
        });
        eventually(() -> east.getState() == Thread.State.BLOCKED && lock.hasQueuedThread(west)
                && west.getState() == Thread.State.WAITING);
        Thread bystander = startDaemon("bystander", lock::lock);
        eventually(() -> bystander.getState() == Thread.State.WAITING);
        String dump = tool("jstack", "-l", PID);
        has(dump, "^\"east\" #\\d+ daemon prio=5 .* elapsed=\\d+\\.\\d\\ds .* nid=0x.* waiting for monitor entry  \\[0x",
                "- waiting to lock <0x[0-9a-f]+> \\(a tools.support.Attaching\\$Parcel\\)",
                "Locked ownable synchronizers:\n\t- <0x[0-9a-f]+> \\(a [a-z.]+ReentrantLock\\$NonfairSync\\)",
                "which is held by \"east\"", "which is held by \"west\\\\u001b\"", "^Found 1 deadlock\\.$");
        that(!dump.substring(dump.indexOf("Found one")).contains("bystander"));
    }

    static final Phaser INITIALIZING = new Phaser(2);

    static class Slow {
        static {
            INITIALIZING.arriveAndAwaitAdvance();
            INITIALIZING.arriveAndAwaitAdvance();
        }
    }

    static void classInitialization() throws Exception {
        Thread first = start(Slow::new);
        INITIALIZING.arriveAndAwaitAdvance();
        Thread second = start(Slow::new);
        String line = "\t- waiting on the Class initialization monitor for tools.support.Attaching$Slow\n";
        while (!jcmd("Thread.print").contains(line)) Thread.sleep(1);
        INITIALIZING.arriveAndAwaitAdvance();
        first.join();
        second.join();
        that(!jcmd("Thread.print").contains(line));
    }

    static void oddNames() throws Throwable {
        byte[] bytes = Classes.bytesOf(Odd_.class);
        for (int index = 3; index < bytes.length; index++)
            if (new String(bytes, index - 3, 4).equals("Odd_")) bytes[index] = 0x1b;
        Class<?> odd = MethodHandles.lookup().defineClass(bytes);
        ClassLoader loader = (ClassLoader) odd.getConstructor().newInstance();
        Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (self, method, values) -> null);
        for (String command : List.of("VM.classloader_stats", "Compiler.codelist", "GC.class_histogram"))
            has(jcmd(command), "Odd\\\\u001b");
        Reference.reachabilityFence(loader);
    }

    public static class Odd_ extends ClassLoader {}

    static String operate(String operation, String... words) throws Exception {
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName(BEAN), operation,
                new Object[] {words}, new String[] {String[].class.getName()});
    }

    static void bean() throws Exception {
        has(operate("vmVersion"), "^JDK 17");
        has(operate("threadPrint", "-l"), "Attaching.bean");
        for (String word : List.of("-x", "\nVM.set_flag HeapDumpPath elsewhere")) {
            Throwable failure = thrown(RuntimeMBeanException.class, () -> operate("threadPrint", word));
            that(failure.getCause() instanceof IllegalArgumentException);
        }
        MBeanInfo info = ManagementFactory.getPlatformMBeanServer().getMBeanInfo(new ObjectName(BEAN));
        List<String> operations = new ArrayList<>();
        for (MBeanOperationInfo operation : info.getOperations()) operations.add(operation.getName());
        that(operations.contains("gcClassHistogram") && !operations.contains("gcHeapDump")
                && !operations.contains("jvmtiAgentLoad"));
    }

    /** The library's own sockets would listen on every address. */
    static void keepToLoopback() throws IOException {
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        RMISocketFactory.setSocketFactory(new RMISocketFactory() {
            public ServerSocket createServerSocket(int port) throws IOException {
                return new ServerSocket(port, 0, loopback);
            }

            public Socket createSocket(String host, int port) throws IOException { return new Socket(loopback, port); }
        });
        System.setProperty("java.rmi.server.hostname", "127.0.0.1");
        System.setProperty("com.sun.management.jmxremote", "true");
        System.setProperty("com.sun.management.jmxremote.local.only", "false");
    }

    /** As the system class loader, it runs before the agent that the command line asks for. */
    public static class EarlyLoader extends ClassLoader {
        public EarlyLoader(ClassLoader parent) throws IOException {
            super(parent);
            keepToLoopback();
        }
    }

    static void managementAgent() throws Exception {
        keepToLoopback();
        has(jcmd("ManagementAgent.status"), "Agent: disabled");
        has(jcmd("ManagementAgent.start jmxremote.hots=127.0.0.1"), "\\A-1\n", "Unknown argument");
        equal("0\n", jcmd("ManagementAgent.start_local"));
        connectToAgent();
    }

    static void connectToAgent() throws Exception {
        Properties properties = new Properties();
        properties.load(new StringReader(send("1\0agentProperties\0\0\0\0")));
        JMXServiceURL address =
                new JMXServiceURL(properties.getProperty("com.sun.management.jmxremote.localConnectorAddress"));
        // The library's counters reach the file at the next sample, and a tool may start sooner than that.
        String counters = "";
        for (int round = 0; round < 100 && !counters.contains("JMXConnectorServer.address=\"service"); round++)
            counters = tool("jcmd", PID, "PerfCounter.print");
        has(counters, "^sun.management.JMXConnectorServer.address=\"service:jmx:rmi://127.0.0.1");
        try (JMXConnector connector = JMXConnectorFactory.connect(address)) {
            ObjectName runtime = new ObjectName("java.lang:type=Runtime");
            equal(PID, connector.getMBeanServerConnection().getAttribute(runtime, "Pid").toString());
        }
    }

    /** The tool is started first, and waits for a line. What is needed with a full heap is used once before. */
    static void fullHeap() throws Exception {
        Process shell = new ProcessBuilder("/bin/sh", "-c",
                "read line; \"$0\" -histo $1 >part; mv part histogram; read line",
                System.getProperty("java.home") + "/bin/jmap", PID).start();
        OutputStream input = shell.getOutputStream();
        File histogram = new File("histogram");
        that(!histogram.exists());
        Thread.sleep(1);
        input.write(' ');
        input.flush();
        try {
            while (true) kept = new Object[] {kept};
        } catch (OutOfMemoryError expected) {
            input.write('\n');
            input.flush();
            while (!histogram.exists()) Thread.sleep(10);
            kept = null;
        }
        has(Files.readString(histogram.toPath()), "^ +1: +\\d{6,} +\\d+ +\\[Ljava.lang.Object;");
    }

    /** The request does what SIGQUIT does, and is answered when that is done. */
    static void printState() throws Exception {
        kept = new Parcel();
        equal("0\n", send("1\0datadump\0\0\0\0"));
    }

    public static void agentmain(String options) { kept = options; }

    static void agent() throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", Attaching.class.getName());
        new JarOutputStream(Files.newOutputStream(Path.of("agent.jar")), manifest).close();
        equal("0\nreturn code: 0\n", jcmd("JVMTI.agent_load agent.jar 'colour=dark teal'"));
        equal("colour=dark teal", kept);
        has(send("1\0load\0/no/such.so\0true\0\0"), "\\A0\n(?!return code: 0).*/no/such.so");
    }

    static void disabled() throws Exception {
        eventually(() -> Files.exists(COUNTERS));
        has(tool(1, "jstack", PID), "does not support the attach mechanism");
        that(!Files.exists(SOCKET));
    }

    public static void main(String[] arguments) throws Throwable {
        Attaching.class.getDeclaredMethod(arguments[0]).invoke(null);
    }
}
