package management;

import static java.lang.management.ManagementFactory.*;
import static support.Check.*;

import com.sun.management.*;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

// flags: -XX:+UseSerialGC -Xmx64m
// skip in gc-stress: it counts collections
/** The beans of memory pools, collectors and options. */
public class MemoryBeans {
    static byte[] kept;

    static MemoryPoolMXBean pool(String name) {
        return getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals(name)).findAny().orElseThrow();
    }

    static void collections(GarbageCollectorMXBean full) {
        long count = full.getCollectionCount();
        kept = new byte[4 << 20];
        System.gc();
        equal(count + 1, full.getCollectionCount());
        GcInfo info = full.getLastGcInfo();
        equal(count + 1, info.getId());
        that(info.getMemoryUsageAfterGc().get("Tenured Gen").getUsed() >= kept.length);
        that(pool("Tenured Gen").getCollectionUsage().getUsed() >= kept.length);
        that(pool("Eden Space").getPeakUsage().getUsed() > 0);
        that(getMemoryMXBean().getHeapMemoryUsage().getUsed() >= kept.length);
        that(getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0);
        same(null, pool("Metaspace").getCollectionUsage());
    }

    static void notifications(GarbageCollectorMXBean full) throws InterruptedException {
        Set<String> types = ConcurrentHashMap.newKeySet();
        for (Object bean : List.of(full, getMemoryMXBean()))
            ((NotificationEmitter) bean).addNotificationListener((event, data) -> types.add(event.getType()), null, null);
        pool("Tenured Gen").setUsageThreshold(1 << 20);
        pool("Tenured Gen").setCollectionUsageThreshold(1 << 20);
        Set<String> expected = Set.of(GarbageCollectionNotificationInfo.GARBAGE_COLLECTION_NOTIFICATION,
                MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED,
                MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED);
        collectUntil(() -> types.equals(expected));
    }

    /** The listener is held up until all of the collections are over. */
    static void everyCollectionIsAnnounced(GarbageCollectorMXBean full) throws InterruptedException {
        List<Long> numbers = new CopyOnWriteArrayList<>();
        long before = full.getCollectionCount();
        ((NotificationEmitter) full).addNotificationListener((event, data) -> {
            CompositeData details = (CompositeData) event.getUserData();
            long number = GarbageCollectionNotificationInfo.from(details).getGcInfo().getId();
            synchronized (MemoryBeans.class) {
                if (number > before && number <= before + 5) numbers.add(number - before);
            }
        }, null, null);
        synchronized (MemoryBeans.class) {
            for (int count = 0; count < 5; count++) System.gc();
        }
        eventually(() -> numbers.contains(5L));
        equal(List.of(1L, 2L, 3L, 4L, 5L), numbers);
    }

    static void options() {
        HotSpotDiagnosticMXBean bean = getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        equal(String.valueOf(64 << 20), bean.getVMOption("MaxHeapSize").getValue());
        equal(VMOption.Origin.DEFAULT, bean.getVMOption("DisableExplicitGC").getOrigin());
        thrown(IllegalArgumentException.class, () -> bean.getVMOption("NoSuchOption"));
        that(getRuntimeMXBean().getInputArguments().contains("-Xmx64m"));
    }

    public static void main(String[] arguments) throws Throwable {
        List<GarbageCollectorMXBean> collectors = getPlatformMXBeans(GarbageCollectorMXBean.class);
        equal(List.of("Copy", "MarkSweepCompact"), collectors.stream().map(bean -> bean.getName()).toList());
        equal(new String[] {"Eden Space", "Survivor Space"}, collectors.get(0).getMemoryPoolNames());
        collections(collectors.get(1));
        notifications(collectors.get(1));
        everyCollectionIsAnnounced(collectors.get(1));
        options();
        that(getClassLoadingMXBean().getLoadedClassCount() > 400);
        that(getPlatformMBeanServer().getMBeanCount() > 10);
    }
}
