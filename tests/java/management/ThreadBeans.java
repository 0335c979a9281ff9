package management;

import static support.Check.*;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

/** What ThreadMXBean reports of threads, their locks and their costs. */
public class ThreadBeans {
    static final ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object sink;

    static Thread daemon(Runnable body) {
        Thread thread = new Thread(body);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** One thread holds a monitor and wants a synchronizer; the other, the reverse. */
    static void deadlock() throws InterruptedException {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        Phaser bothHold = new Phaser(2);
        same(null, bean.findDeadlockedThreads());
        Thread parked = daemon(() -> {
            synchronized (monitor) {
                bothHold.arriveAndAwaitAdvance();
                lock.lock();
            }
        });
        Thread blocked = daemon(() -> {
            lock.lock();
            bothHold.arriveAndAwaitAdvance();
            synchronized (monitor) {
                sink = monitor;
            }
        });
        eventually(() -> bean.findDeadlockedThreads() != null);
        long[] found = bean.findDeadlockedThreads();
        Arrays.sort(found);
        equal(new long[] {parked.getId(), blocked.getId()}, found);
        same(null, bean.findMonitorDeadlockedThreads());

        ThreadInfo[] infos = bean.getThreadInfo(found, true, true);
        equal(Thread.State.WAITING, infos[0].getThreadState());
        equal(blocked.getId(), infos[0].getLockOwnerId());
        equal(System.identityHashCode(monitor), infos[0].getLockedMonitors()[0].getIdentityHashCode());
        equal(Thread.State.BLOCKED, infos[1].getThreadState());
        equal(parked.getId(), infos[1].getLockOwnerId());
        equal(1, infos[1].getLockedSynchronizers().length);
        that(infos[1].getBlockedCount() >= 1);
        equal(1, bean.getThreadInfo(parked.getId(), 1).getStackTrace().length);
    }

    static void costs() throws InterruptedException {
        long self = Thread.currentThread().getId(), bytes = bean.getCurrentThreadAllocatedBytes();
        sink = new byte[100_000];
        that(bean.getThreadAllocatedBytes(self) - bytes >= 100_000);
        that(bean.getCurrentThreadCpuTime() > 0);
        that(bean.getThreadUserTime(self) >= 0);

        bean.setThreadContentionMonitoringEnabled(true);
        Thread.sleep(20);
        that(bean.getThreadInfo(self).getWaitedTime() >= 19);
    }

    static void counts() throws InterruptedException {
        long started = bean.getTotalStartedThreadCount();
        int live = bean.getThreadCount();
        Thread brief = start(() -> {});
        brief.join();
        equal(started + 1, bean.getTotalStartedThreadCount());
        equal(live, bean.getThreadCount());
        equal(live, bean.dumpAllThreads(false, false).length);
        that(bean.getPeakThreadCount() > live);
        same(null, bean.getThreadInfo(brief.getId()));
        equal(-1, bean.getThreadCpuTime(brief.getId()));
    }

    public static void main(String[] arguments) throws Throwable {
        counts();
        costs();
        deadlock();
    }
}
