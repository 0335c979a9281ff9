import static harness.Sweep.*;
import static java.lang.management.ManagementFactory.*;

import harness.Subject;
import javax.management.ObjectName;

/** What monitoring libraries poll, with few threads and with many. */
public class Management {
    public static void main(String[] arguments) throws Throwable {
        var threads = (com.sun.management.ThreadMXBean) getThreadMXBean();
        var pools = getMemoryPoolMXBeans();
        var collectors = getGarbageCollectorMXBeans();
        time("heap usage", i -> Long.signum(getMemoryMXBean().getHeapMemoryUsage().getCommitted()));
        time("non-heap usage", i -> Long.signum(getMemoryMXBean().getNonHeapMemoryUsage().getCommitted()));
        time("a pool's usage", i -> pools.get(i % pools.size()).getUsage() == null ? 0 : 1);
        time("a collector's count", i -> collectors.get(i % collectors.size()).getCollectionCount() < 0 ? 0 : 1);
        time("uptime and class count",
             i -> Long.signum(getRuntimeMXBean().getUptime() + getClassLoadingMXBean().getLoadedClassCount()));
        time("own CPU time", i -> Long.signum(threads.getCurrentThreadCpuTime()));
        ObjectName memory = new ObjectName(MEMORY_MXBEAN_NAME);
        time("an attribute through the server",
             i -> getPlatformMBeanServer().getAttribute(memory, "HeapMemoryUsage") == null ? 0 : 1);
        int started = 0;
        for (int count : new int[] {10, 1000}) {
            Thread last = Subject.addThreads(count - started);
            started = count;
            String among = ", threads: " + count;
            time("one thread's allocated bytes" + among,
                 i -> threads.getThreadAllocatedBytes(last.getId()) < 0 ? 0 : 1);
            time("one thread's stack" + among, i -> Integer.signum(last.getStackTrace().length));
            time("every thread's state" + among,
                 i -> Integer.signum(threads.getThreadInfo(threads.getAllThreadIds()).length));
            time("getAllStackTraces" + among, i -> Integer.signum(Thread.getAllStackTraces().size()));
            time("findDeadlockedThreads" + among, i -> threads.findDeadlockedThreads() == null ? 0 : 1);
        }
        job("dumpAllThreads with locks, threads: 1000", 1,
            run -> Integer.signum(threads.dumpAllThreads(true, true).length));
        job("System.gc, threads: 1000", 1, run -> { System.gc(); return run; });
    }
}
