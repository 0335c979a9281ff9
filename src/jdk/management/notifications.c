// notifications.c: tells the beans' listeners of collections, and of pools that have crossed a threshold.
//
// A thread starts with the first request for either. From then on every pause leaves it a record, and it also looks at
// the pools now and then, for what grows between pauses.
#include "base/log.h"
#include "jdk/invocation.h"
#include "jdk/management/interface.h"
#include "jdk/support.h"
#include "model/loader.h"
#include "os/clock.h"
#include "os/thread.h"
#include "runtime/calls.h"

#define LOOK_INTERVAL (100 * NANOSECONDS_PER_MILLISECOND)

typedef struct Gauge {
    Object **sensor;    // A root of the boot loader, or NULL.
    int64_t high, low;  // A high mark of 0 switches it off.
    bool is_triggered;  // The notifier's own.
} Gauge;

static Gauge usage_gauges[POOL_COUNT], collection_gauges[POOL_COUNT];
static bool reports_collections[MANAGER_COUNT];

// If a listener holds the notifier up for this many pauses, later ones go unreported.
enum { MOST_UNREPORTED = 4096 };

typedef struct Unreported {
    Manager manager;
    PauseRecord record;
} Unreported;

typedef VECTOR(Unreported) Journal;

// Pauses add to it, so the notifier has it to itself while it is RUNNING.
static Journal journal;

static void note_pause(PauseKind kind, const PauseRecord *record) {
    if (kind == PAUSE_CONCURRENT || journal.count == MOST_UNREPORTED) return;
    VECTOR_PUSH(&journal, (Unreported){kind == PAUSE_FULL ? MANAGER_FULL : MANAGER_YOUNG, *record});
}

// A collection's gauge triggers after every collection that leaves it high; any other only on the way up.
MAY_THROW static bool read_gauge(Thread *thread, Gauge *gauge, PoolUsage usage, bool triggers_again) {
    Object **sensor = LOAD_ACQUIRE(&gauge->sensor);
    int64_t high = LOAD_RELAXED(&gauge->high);
    if (!sensor) return true;
    if (high > 0 && usage.used >= high) {
        if (gauge->is_triggered && !triggers_again) return true;
        gauge->is_triggered = true;
        Object *reading = new_memory_usage(thread, usage);
        return reading &&
               call_virtual(thread, "trigger", "(ILjava/lang/management/MemoryUsage;)V",
                            ARGUMENTS(reference_value(*sensor), int_value(1), reference_value(reading)), NULL);
    }
    if (!gauge->is_triggered || (high > 0 && usage.used >= LOAD_RELAXED(&gauge->low))) return true;
    gauge->is_triggered = false;
    return call_virtual(thread, "clear", "()V", ARGUMENTS(reference_value(*sensor)), NULL);
}

MAY_THROW static bool announce_collection(Thread *thread, Manager manager, const PauseRecord *record) {
    HANDLE_SCOPE(thread);
    const char *action = manager == MANAGER_FULL ? "end of major GC" : "end of minor GC";
    Handle texts = handle_new(
        thread,
        new_string_array(thread, (const char *[]){manager_name(manager), action, cause_name(record->cause)}, 3));
    if (!handle_get(texts)) return false;
    Handle bean = handle_new(thread, manager_bean(thread, manager));
    Value info = {.ref = handle_get(bean) ? new_collection_info(thread, bean, record) : NULL};
    return info.ref &&
           call_virtual(thread, "createGCNotification",
                        "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
                        ARGUMENTS(handle_value(bean),
                                  long_value(os_wall_clock_nanoseconds() / NANOSECONDS_PER_MILLISECOND),
                                  reference_value(array_load_reference(handle_get(texts), 0)),
                                  reference_value(array_load_reference(handle_get(texts), 1)),
                                  reference_value(array_load_reference(handle_get(texts), 2)), info),
                        NULL);
}

MAY_THROW static bool read_usage_gauges(Thread *thread) {
    for (Pool pool = 0; pool < POOL_COUNT; pool++)
        if (!read_gauge(thread, &usage_gauges[pool], pool_usage(pool), false)) return false;
    return true;
}

MAY_THROW static bool report_pause(Thread *thread, Manager manager, const PauseRecord *record) {
    for (Pool pool = 0; pool < POOL_COUNT; pool++)
        if (manager_has_pool(manager, pool) && !read_gauge(thread, &collection_gauges[pool], record->after[pool], true))
            return false;
    return !LOAD_RELAXED(&reports_collections[manager]) || announce_collection(thread, manager, record);
}

// A listener's failure is no one else's concern.
static void look(Thread *thread) {
    Journal taken = journal;
    journal = (Journal){0};
    VECTOR_FOR_EACH(&taken, pause) {
        if (!report_pause(thread, pause->manager, &pause->record)) take_pending_exception(thread);
    }
    VECTOR_FREE(&taken);
    if (!read_usage_gauges(thread)) take_pending_exception(thread);
}

// No pause can come between the test and the reading of the count, since the thread is RUNNING.
static void await_pause(Thread *thread) {
    if (journal.count) return;
    uint32_t count = LOAD_ACQUIRE(&recorded_pause_count);
    thread_leave_running(thread, THREAD_BLOCKED);
    os_futex_wait(&recorded_pause_count, count, LOOK_INTERVAL);
    thread_enter_running(thread);
}

static void *run_notifier(UNUSED void *argument) {
    JNIEnv *env = attach_service_thread("Notification Thread");
    if (!env) return NULL;
    ENTER_VM_LEAF(env);
    for (;; await_pause(thread)) look(thread);
}

static void start_notifier(void) {
    static bool is_started;
    if (__atomic_exchange_n(&is_started, true, __ATOMIC_SEQ_CST)) return;
    pause_listener = note_pause;
    if (!os_start_thread(run_notifier, NULL, MB)) log_warning("The notification thread could not be started");
}

static Gauge *gauge_for(jobject pool, Threshold threshold) {
    return &(threshold >= COLLECTION_USAGE_HIGH ? collection_gauges : usage_gauges)[pool_of_bean(object_of(pool))];
}

// The library sets each sensor once.
static void set_pool_sensor(JNIEnv *env, jobject pool, Threshold threshold, jobject sensor) {
    ENTER_VM_LEAF(env);
    STORE_RELEASE(&gauge_for(pool, threshold)->sensor, root_new(&boot_loader->roots, object_of(sensor)));
    start_notifier();
}

static jlong set_pool_threshold(JNIEnv *env, jobject pool, Threshold threshold, jlong bytes) {
    ENTER_VM_LEAF(env);
    Gauge *gauge = gauge_for(pool, threshold);
    bool is_high = threshold == USAGE_HIGH || threshold == COLLECTION_USAGE_HIGH;
    return __atomic_exchange_n(is_high ? &gauge->high : &gauge->low, bytes, __ATOMIC_SEQ_CST);
}

static void set_collection_notification(JNIEnv *env, jobject manager, jboolean is_enabled) {
    ENTER_VM_LEAF(env);
    STORE_RELAXED(&reports_collections[manager_of_bean(object_of(manager))], is_enabled);
    start_notifier();
}

void management_add_notification_functions(ManagementFunctions *functions) {
    functions->set_pool_sensor = set_pool_sensor;
    functions->set_pool_threshold = set_pool_threshold;
    functions->set_collection_notification = set_collection_notification;
}
