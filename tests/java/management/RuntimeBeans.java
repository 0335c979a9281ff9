package management;

import static java.lang.management.ManagementFactory.*;
import static support.Check.*;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.CompilationMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MonitorInfo;

// flags: -Xlog:gc:file=collections.log -Dsun.boot.library.path=elsewhere

/** Options that change while the VM runs, and figures that monitoring tools read. */
public class RuntimeBeans {
    static void manageableOptions() {
        HotSpotDiagnosticMXBean bean = getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        that(bean.getDiagnosticOptions().stream().anyMatch(option -> option.getName().equals("MinHeapFreeRatio")));
        bean.setVMOption("MinHeapFreeRatio", "12");
        equal("12", bean.getVMOption("MinHeapFreeRatio").getValue());
        same(VMOption.Origin.MANAGEMENT, bean.getVMOption("MinHeapFreeRatio").getOrigin());
        thrown(IllegalArgumentException.class, () -> bean.setVMOption("MaxHeapFreeRatio", "11"));
        thrown(IllegalArgumentException.class, () -> bean.setVMOption("MaxHeapFreeRatio", "101"));
        thrown(IllegalArgumentException.class, () -> bean.setVMOption("MaxHeapSize", "1"));

        bean.setVMOption("ShowCodeDetailsInExceptionMessages", "false");
        thrown(NullPointerException.class, null, () -> ((Object) null).hashCode());
    }

    static void initialSizes() {
        for (MemoryPoolMXBean pool : getMemoryPoolMXBeans()) {
            long initial = pool.getUsage().getInit();
            System.gc();
            equal(initial, pool.getUsage().getInit());
            that(pool.getType() != MemoryType.HEAP || initial >= 0);
        }
    }

    // A thread in Object.wait has given that monitor up, but no other.
    static void waitingThread() throws Throwable {
        Object outer = new Object(), inner = new Object();
        Thread waiter = start(() -> {
            synchronized (outer) {
                synchronized (inner) {
                    thrown(InterruptedException.class, () -> {
                        while (true) inner.wait();
                    });
                }
            }
        });
        eventually(() -> waiter.getState() == Thread.State.WAITING);
        MonitorInfo[] held =
                getThreadMXBean().getThreadInfo(new long[] {waiter.getId()}, true, false)[0].getLockedMonitors();
        equal(1, held.length);
        equal(System.identityHashCode(outer), held[0].getIdentityHashCode());
        waiter.interrupt();
    }

    public static void main(String[] arguments) throws Throwable {
        that(!getMemoryMXBean().isVerbose());  // A log in a file does not count.
        manageableOptions();
        initialSizes();
        waitingThread();
        CompilationMXBean compiler = getCompilationMXBean();
        that(compiler == null || compiler.getTotalCompilationTime() >= 0);
    }
}
