package scale;

import static support.Check.*;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CountDownLatch;

/** The argument is the number of threads that are alive at once. Containers often allow no more than a few thousand. */
// skip in gc-stress: too slow
public class ManyThreads {
    public static void main(String[] arguments) throws Throwable {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
        CountDownLatch started = new CountDownLatch(count), released = new CountDownLatch(1);
        Thread[] threads = new Thread[count];
        for (int index = 0; index < count; index++) {
            int number = index;
            threads[index] = start(() -> {
                int[] kept = {number};
                started.countDown();
                released.await();
                equal(number, kept[0]);
            });
        }
        started.await();
        System.gc();
        that(Thread.getAllStackTraces().size() > count);
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        for (Thread thread : threads) that(bean.getThreadCpuTime(thread.getId()) > 0);
        released.countDown();
        for (Thread thread : threads) thread.join();
        for (Thread thread : threads) equal(-1, bean.getThreadCpuTime(thread.getId()));
    }
}
