// memory.c: the beans of memory pools, memory managers and collectors.
#include "base/options.h"
#include "jdk/management/interface.h"
#include "runtime/allocation.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

#define FACTORY "sun/management/ManagementFactoryHelper"

// Roots of the boot loader; NULL until the bean is made.
static Object **pool_beans[POOL_COUNT], **manager_beans[MANAGER_COUNT];

// Of two threads that made a bean at once, the first to come here wins.
static Object *keep_bean(Object ***place, Object *bean) {
    Object **root = root_new(&boot_loader->roots, bean), **winner = NULL;
    if (COMPARE_AND_SET(place, &winner, root)) return bean;
    root_release(root);
    return *winner;
}

static int index_of_bean(Object **const *beans, int count, const Object *bean) {
    for (int index = 0; index < count; index++) {
        Object **root = LOAD_ACQUIRE(&beans[index]);
        if (root && *root == bean) return index;
    }
    FATAL("not one of the VM's memory beans");
}

Pool pool_of_bean(const Object *bean) { return index_of_bean(pool_beans, POOL_COUNT, bean); }
Manager manager_of_bean(const Object *bean) { return index_of_bean(manager_beans, MANAGER_COUNT, bean); }

// As in HotSpot, the pools that a young collection empties have no usage threshold, and only heap pools are collected.
MAY_THROW static Object *pool_bean(Thread *thread, Pool pool) {
    Object **root = LOAD_ACQUIRE(&pool_beans[pool]);
    if (root) return *root;
    Class *factory = require_boot_class(thread, FACTORY);
    Object *name = factory ? string_from_utf8(thread, pool_name(pool)) : NULL;
    Value bean;
    if (!name || !call_static(thread, factory, "createMemoryPool",
                              "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;",
                              ARGUMENTS(reference_value(name), int_value(pool_is_in_heap(pool)),
                                        long_value(manager_has_pool(MANAGER_YOUNG, pool) ? SIZE_UNDEFINED : 0),
                                        long_value(pool_is_in_heap(pool) ? 0 : SIZE_UNDEFINED)),
                              &bean))
        return NULL;
    return keep_bean(&pool_beans[pool], bean.ref);
}

Object *manager_bean(Thread *thread, Manager manager) {
    Object **root = LOAD_ACQUIRE(&manager_beans[manager]);
    if (root) return *root;

    // Collectors have richer beans if the module jdk.management is present.
    bool is_collector = manager_is_collector(manager);
    Class *factory = NULL;
    if (is_collector && !try_load_boot_class(thread, "com/sun/management/internal/GarbageCollectorExtImpl", &factory))
        return NULL;
    if (!factory && !(factory = require_boot_class(thread, FACTORY))) return NULL;

    Object *name = string_from_utf8(thread, manager_name(manager));
    const char *descriptor = is_collector
                                 ? "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;"
                                 : "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;";
    Value bean;
    if (!name || !call_static(thread, factory, is_collector ? "createGarbageCollector" : "createMemoryManager",
                              descriptor, ARGUMENTS(reference_value(name), reference_value(NULL)), &bean))
        return NULL;
    return keep_bean(&manager_beans[manager], bean.ref);
}

MAY_THROW static Object *new_bean_array(Thread *thread, const char *interface, Object **const *beans, int count) {
    Class *class = load_class(thread, boot_loader, interface);
    Object *array = class ? new_object_array(thread, class, count) : NULL;
    for (int index = 0; array && index < count; index++) array_store_reference(array, index, *beans[index]);
    return array;
}

// Of one manager, or of all.
static jobjectArray get_memory_pools(JNIEnv *env, jobject manager) {
    ENTER_VM(env);
    Object **beans[POOL_COUNT];
    int count = 0;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        if (manager && !manager_has_pool(manager_of_bean(object_of(manager)), pool)) continue;
        if (!pool_bean(thread, pool)) return NULL;
        beans[count++] = pool_beans[pool];
    }
    return local_reference(thread, new_bean_array(thread, "java/lang/management/MemoryPoolMXBean", beans, count));
}

// Of one pool, or of all.
static jobjectArray get_memory_managers(JNIEnv *env, jobject pool) {
    ENTER_VM(env);
    Object **beans[MANAGER_COUNT];
    int count = 0;
    for (Manager manager = 0; manager < MANAGER_COUNT; manager++) {
        if (pool && !manager_has_pool(manager, pool_of_bean(object_of(pool)))) continue;
        if (!manager_bean(thread, manager)) return NULL;
        beans[count++] = manager_beans[manager];
    }
    return local_reference(thread, new_bean_array(thread, "java/lang/management/MemoryManagerMXBean", beans, count));
}

// Usage.

Object *new_memory_usage(Thread *thread, PoolUsage usage) {
    Class *class = require_boot_class(thread, "java/lang/management/MemoryUsage");
    if (!class) return NULL;
    return construct(thread, class, "(JJJJ)V",
                     ARGUMENTS(long_value(usage.initial), long_value(usage.used), long_value(usage.committed),
                               long_value(usage.maximum)));
}

static jobject measure_pool(JNIEnv *env, jobject pool, PoolUsage (*measure)(Pool)) {
    ENTER_VM(env);
    return local_reference(thread, new_memory_usage(thread, measure(pool_of_bean(object_of(pool)))));
}

static bool is_heap_pool(JNIEnv *env, jobject pool) {
    ENTER_VM_LEAF(env);
    return pool_is_in_heap(pool_of_bean(object_of(pool)));
}

static jobject get_pool_usage(JNIEnv *env, jobject pool) { return measure_pool(env, pool, pool_usage); }
static jobject get_peak_pool_usage(JNIEnv *env, jobject pool) { return measure_pool(env, pool, pool_peak_usage); }

static jobject get_pool_collection_usage(JNIEnv *env, jobject pool) {
    return is_heap_pool(env, pool) ? measure_pool(env, pool, pool_usage_after_collection) : NULL;
}

// The same figures as Runtime gives.
static PoolUsage whole_heap_usage(void) {
    int64_t used = (int64_t)heap_used(), committed = (int64_t)heap_capacity();
    return (PoolUsage){(int64_t)options.initial_heap_size, used, committed,
                       MAXIMUM(committed, (int64_t)heap_max_capacity())};
}

static PoolUsage non_heap_usage(void) {
    PoolUsage code = pool_usage(POOL_CODE), metaspace = pool_usage(POOL_METASPACE);
    return (PoolUsage){0, code.used + metaspace.used, code.committed + metaspace.committed,
                       metaspace.maximum == SIZE_UNDEFINED ? SIZE_UNDEFINED : code.maximum + metaspace.maximum};
}

static jobject get_memory_usage(JNIEnv *env, jboolean of_heap) {
    ENTER_VM(env);
    return local_reference(thread, new_memory_usage(thread, of_heap ? whole_heap_usage() : non_heap_usage()));
}

// Collections.

// The library insists on there being an attribute.
static jint get_collector_attributes(UNUSED JNIEnv *env, UNUSED jobject manager, CollectorAttribute *attributes,
                                     jint capacity) {
    if (capacity < 1) return 0;
    attributes[0] = (CollectorAttribute){"GcThreadCount", 'I', "Number of GC threads"};
    return 1;
}

MAY_THROW static bool store_usages(Thread *thread, jobjectArray array, const PoolUsage *usages) {
    for (int32_t index = 0; index < MINIMUM(array_length(object_of(array)), POOL_COUNT); index++) {
        Object *usage = new_memory_usage(thread, usages[index]);
        if (!usage) return false;
        array_store_reference(object_of(array), index, usage);
    }
    return true;
}

// The library can make a GcInfo only of what it takes for the last collection.
static __thread const PauseRecord *wanted_record;

Object *new_collection_info(Thread *thread, Handle bean, const PauseRecord *record) {
    Value info;
    wanted_record = record;
    bool is_made =
        call_virtual(thread, "getLastGcInfo", "()Lcom/sun/management/GcInfo;", ARGUMENTS(handle_value(bean)), &info);
    wanted_record = NULL;
    return is_made ? info.ref : NULL;
}

static void get_last_collection(JNIEnv *env, jobject manager, CollectionReport *report) {
    ENTER_VM(env);
    PauseRecord record =
        wanted_record ? *wanted_record : last_pauses[manager_pause_kind(manager_of_bean(object_of(manager)))];
    report->number = 0;
    if (!record.number || !store_usages(thread, report->usage_before, record.before) ||
        !store_usages(thread, report->usage_after, record.after))
        return;
    report->number = (jlong)record.number;
    report->start_time = uptime_at(record.start);
    report->end_time = uptime_at(record.end);
    report->attribute_count = MINIMUM(report->attribute_capacity, 1);
    if (report->attribute_count) report->attributes[0].i = options.parallel_gc_threads;
}

void management_add_memory_functions(ManagementFunctions *functions) {
    functions->get_memory_pools = get_memory_pools;
    functions->get_memory_managers = get_memory_managers;
    functions->get_pool_usage = get_pool_usage;
    functions->get_peak_pool_usage = get_peak_pool_usage;
    functions->get_pool_collection_usage = get_pool_collection_usage;
    functions->get_memory_usage = get_memory_usage;
    functions->get_collector_attributes = get_collector_attributes;
    functions->get_last_collection = get_last_collection;
}
