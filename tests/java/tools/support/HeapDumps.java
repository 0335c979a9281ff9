package tools.support;

import static support.Check.*;
import static tools.support.Self.*;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Heap dumps: the first argument names what is to be checked. */
public class HeapDumps {
    static class Base { int count = -1; }

    static class Sample extends Base {
        int count = 7;
        boolean flag = true;
        byte small = -2;
        char letter = '\u20ac';
        short medium = -3;
        long large = 0x0102030405060708L;
        float single = 1.5f;
        double precise = -0.25;
        long[] longerThanBlock = new long[300_001];
        char[] letters = {'a', '\u20ac'};
    }

    static class InLocal {}
    static class InLambda {}
    static class InClassValue {}
    static class Dropped {}

    static final ClassValue<Object> VALUES = new ClassValue<>() {
        protected Object computeValue(Class<?> type) { return new InClassValue(); }
    };
    static Object kept;

    static HotSpotDiagnosticMXBean bean() { return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class); }

    static void checkSample(Hprof dump) {
        Map<String, Long> fields = dump.instancesOf("tools/support/HeapDumps$Sample", true).get(0);
        ByteBuffer longs = dump.primitiveArrays.get(fields.remove("longerThanBlock"));
        equal(8 * 300_001, longs.remaining());
        for (int index = 0; index < 300_001; index++) equal(31L * index, longs.getLong(8 * index));
        equal("a\u20ac", dump.primitiveArrays.get(fields.remove("letters")).asCharBuffer().toString());
        equal(Map.of("count", 7L, "super.count", 0xffffffffL, "flag", 1L, "small", 0xfeL, "letter", 0x20acL,
                "medium", 0xfffdL, "large", 0x0102030405060708L, "single", 0x3fc00000L,
                "precise", 0xbfd0000000000000L), fields);
    }

    static void keepSample() {
        Sample sample = new Sample();
        java.util.Arrays.setAll(sample.longerThanBlock, index -> 31L * index);
        Object captured = new InLambda();
        kept = List.of(sample, (Supplier<Object>) () -> captured);
    }

    static void contents() throws Exception {
        keepSample();
        VALUES.get(Base.class);
        Object local = new InLocal();
        new Dropped().toString();
        bean().dumpHeap("live.hprof", true);
        Reference.reachabilityFence(local);
        Hprof dump = new Hprof("live.hprof");
        equal(bean().getVMOption("UseCompressedOops").getValue().equals("true") ? 4 : 8, dump.identifierSize);
        checkSample(dump);
        for (String name : List.of("InLocal", "InLambda", "InClassValue"))
            equal(1, dump.instancesOf("tools/support/HeapDumps$" + name, true).size());
        equal(0, dump.instancesOf("tools/support/HeapDumps$Dropped", false).size());
        that(dump.methodsOnStacks.containsAll(List.of("main", "contents", "dumpHeap0")));
        equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of("live.hprof"))));
    }

    static void files() throws Exception {
        keepSample();
        Path precious = Files.writeString(Path.of("a b.hprof"), "precious");
        has(thrown(IOException.class, () -> bean().dumpHeap("a b.hprof", true)).getMessage(), "File exists");
        has(jcmd("GC.heap_dump 'a b.hprof'"), "\\A-1\n", "File exists");
        equal("precious", Files.readString(precious));
        has(jcmd("GC.heap_dump -overwrite 'a b.hprof'"), "\\A0\n", "^Heap dump file created");
        checkSample(new Hprof("a b.hprof"));

        has(jcmd("GC.heap_dump -gz=10 small.gz"), "\\A-1\n", "out of range");
        has(jcmd("GC.heap_dump -gzip small.gz"), "\\A-1\n", "Unknown argument '-gzip'");
        has(jcmd("GC.heap_dump no/such/folder"), "\\A-1\n", "No such file");
        has(tool("jmap", "-dump:live,gz=1,file=small.gz", PID), "^Heap dump file created");
        checkSample(new Hprof("small.gz"));
        that(Files.size(Path.of("small.gz")) < Files.size(precious) / 2);
    }

    /** No file may grow beyond a size that is less than a dump's. */
    static void fullDisk() throws Exception {
        keepSample();
        Path precious = Files.writeString(Path.of("earlier.hprof"), "precious");
        has(thrown(IOException.class, () -> bean().dumpHeap("new.hprof", false)).getMessage(), "File too large");
        has(jcmd("GC.heap_dump -overwrite earlier.hprof"), "\\A-1\n", "File too large");
        equal("precious", Files.readString(precious));
        try (Stream<Path> files = Files.list(Path.of("."))) {
            equal(1, files.filter(path -> path.toString().contains("hprof")).count());
        }
    }

    static void outOfMemory() throws Exception {
        keepSample();
        Files.createDirectory(Path.of("dumps"));
        bean().setVMOption("HeapDumpOnOutOfMemoryError", "true");
        bean().setVMOption("HeapDumpPath", "dumps");
        bean().setVMOption("HeapDumpGzipLevel", "1");
        thrown(OutOfMemoryError.class, () -> {
            for (List<long[]> leak = new ArrayList<>(); ; ) leak.add(new long[1 << 28]);
        });
        Path path = Path.of("dumps", "java_pid" + PID + ".hprof.gz");
        that(Files.exists(path));
        Files.move(path, Path.of("first.gz"));
        thrown(OutOfMemoryError.class, () -> kept = new long[1 << 28]);
        that(!Files.exists(path));
        checkSample(new Hprof("first.gz"));
    }

    static long samplesIn(String path) throws IOException {
        return new Hprof(path).instancesOf("tools/support/HeapDumps$Sample", true).size();
    }

    static void fullCollections() throws Exception {
        kept = List.of(new Sample(), new Sample());
        System.gc();
        bean().setVMOption("HeapDumpPath", "full");
        bean().setVMOption("HeapDumpBeforeFullGC", "true");
        System.gc();
        bean().setVMOption("HeapDumpBeforeFullGC", "false");
        bean().setVMOption("HeapDumpAfterFullGC", "true");
        kept = new Sample();
        System.gc();
        bean().setVMOption("HeapDumpAfterFullGC", "false");
        equal(2, samplesIn("full"));
        equal(1, samplesIn("full.1"));
        that(!Files.exists(Path.of("full.2")));
    }

    public static void main(String[] arguments) throws Throwable {
        HeapDumps.class.getDeclaredMethod(arguments[0]).invoke(null);
    }
}
