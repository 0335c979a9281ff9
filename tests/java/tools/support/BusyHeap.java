package tools.support;

import static support.Check.*;
import static tools.support.Self.*;

import cezve.InvisibleHeap;
import java.lang.invoke.MethodHandles;
import java.lang.management.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import support.Classes;

/** The tools that walk the heap, while objects and classes die in it and part of it is invisible. */
public class BusyHeap {
    static final int COUNT = 300;

    static class Hidden { Object visitor; }
    static class Visitor {}
    static class Passing { Object other; }

    static final Hidden[] graph = new Hidden[COUNT];
    static volatile boolean isOver;

    /** Each object lasts long enough to grow old, and some are the only instances of their classes. */
    static void churn() throws Throwable {
        byte[] passing = Classes.bytesOf(Passing.class);
        Object[] ring = new Object[4096];
        for (int step = 0; !isOver; step++) {
            Object next = new Object[] {ring[(step + 1) % ring.length] instanceof Object[] old ? old[1] : null,
                    new byte[step % 1024 == 0 ? 600_000 : 64]};
            if (step % 256 == 1)
                next = MethodHandles.lookup().defineHiddenClass(passing, true).lookupClass()
                        .getDeclaredConstructor().newInstance();
            ring[step % ring.length] = next;
            graph[step % COUNT].visitor = new Visitor();
            if (step % 512 == 0) Thread.sleep(1);
        }
    }

    static void checkUsage(MemoryUsage usage) {
        that(usage.getUsed() <= usage.getCommitted());
        that(usage.getMax() < 0 || usage.getCommitted() <= usage.getMax());
    }

    static void checkBeans() {
        checkUsage(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage());
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            checkUsage(pool.getUsage());
            checkUsage(pool.getPeakUsage());
        }
        that(Runtime.getRuntime().freeMemory() >= 0);
    }

    static void checkWalks(String scope, boolean readsDump) throws Exception {
        has(jcmd("GC.class_histogram" + scope), " " + COUNT + " +\\d+  tools.support.BusyHeap\\$Hidden$");
        has(jcmd("Thread.print -l"), "ReentrantLock\\$NonfairSync");
        if (!readsDump) return;
        has(jcmd("GC.heap_dump" + scope + " busy.hprof"), "^Heap dump file created");
        Hprof dump = new Hprof("busy.hprof");
        Files.delete(Path.of("busy.hprof"));
        equal(COUNT, dump.instancesOf("tools/support/BusyHeap$Hidden", true).size());
        that(dump.instancesOf("tools/support/BusyHeap$Visitor", true).size() >= COUNT);
    }

    public static void main(String[] arguments) throws Throwable {
        ReentrantLock lock = new ReentrantLock();
        for (int index = 0; index < COUNT; index++) (graph[index] = new Hidden()).visitor = new Visitor();
        InvisibleHeap.hide(List.of(graph, lock));
        lock.lock();
        Thread churner = start(BusyHeap::churn);
        for (int round = 1, rounds = Integer.getInteger("rounds", 20); round <= rounds; round++) {
            checkWalks(" -all", round % 10 == 0);
            checkBeans();
        }
        has(jcmd("GC.heap_info"), "^ invisible space");
        checkWalks("", true);
        InvisibleHeap.reveal(graph);
        checkWalks(" -all", false);
        isOver = true;
        churner.join();
        lock.unlock();
    }
}
