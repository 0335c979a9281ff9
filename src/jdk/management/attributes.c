// attributes.c: JVM_GetManagement, and the counters and switches that the beans read by number.
#include <pthread.h>
#include <unistd.h>

#include "base/log.h"
#include "base/options.h"
#include "compiler/production.h"
#include "jdk/invocation.h"
#include "jdk/management/interface.h"
#include "os/clock.h"
#include "os/machine.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"

enum {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED,
    THREADS_STARTED,
    THREADS_LIVE,
    THREADS_PEAK,
    THREADS_DAEMON,
    START_TIME,
    COMPILATION_TIME,
    COLLECTION_TIME,
    COLLECTION_COUNT,
    UPTIME,

    VERBOSE_GC = 21,
    VERBOSE_CLASS,
    MONITORS_CONTENTION,
    MONITORS_CPU_TIME,
    MONITORS_ALLOCATION,

    OPTION_COUNT = 104,
    SAFEPOINT_COUNT,
    SAFEPOINT_STOPPING_TIME,
    SAFEPOINT_TIME,
    APPLICATION_TIME,
    INTERNAL_THREAD_COUNT,

    PROCESS_ID = 201,
    PHYSICAL_MEMORY,

    COLLECTOR_ATTRIBUTE_COUNT = 401,
};

enum { UNAVAILABLE = -1 };

// Both cost nothing, so the switches only decide whether the library asks.
static bool monitors_cpu_time = true, monitors_allocation = true;

static int64_t to_milliseconds(int64_t nanoseconds) { return nanoseconds / NANOSECONDS_PER_MILLISECOND; }

int64_t uptime_at(int64_t nanoseconds) { return to_milliseconds(nanoseconds - vm_start_time); }

static int64_t collector_attribute(Manager manager, int attribute) {
    const PauseTotals *totals = &pause_totals[manager_pause_kind(manager)];
    switch (attribute) {
    case COLLECTION_TIME: return to_milliseconds(totals->nanoseconds);
    case COLLECTION_COUNT: return (int64_t)totals->count;
    case COLLECTOR_ATTRIBUTE_COUNT: return 1;
    default: return UNAVAILABLE;
    }
}

static int64_t vm_attribute(int attribute) {
    int64_t stopped = (int64_t)safepoint_statistics.total_nanoseconds;
    switch (attribute) {
    case CLASSES_LOADED: return (int64_t)loaded_class_count();
    case CLASSES_UNLOADED: return (int64_t)unloaded_class_count();
    case THREADS_STARTED: return (int64_t)thread_counts.started;
    case THREADS_LIVE: return thread_counts.live;
    case THREADS_PEAK: return thread_counts.peak;
    case THREADS_DAEMON: return thread_counts.daemon;
    case START_TIME: return to_milliseconds(vm_live_time);
    case COMPILATION_TIME: return to_milliseconds((int64_t)compilation_nanoseconds());
    case UPTIME: return uptime_at(os_monotonic_nanoseconds());
    case OPTION_COUNT: return (int64_t)option_count;
    case SAFEPOINT_COUNT: return (int64_t)safepoint_statistics.count;
    case SAFEPOINT_STOPPING_TIME: return to_milliseconds((int64_t)safepoint_statistics.stopping_nanoseconds);
    case SAFEPOINT_TIME: return to_milliseconds(stopped);
    case APPLICATION_TIME: return uptime_at(os_monotonic_nanoseconds() - stopped);
    case INTERNAL_THREAD_COUNT: return 0;  // None is shown.
    case PROCESS_ID: return getpid();
    case PHYSICAL_MEMORY: return (int64_t)os_memory_size();
    default: return UNAVAILABLE;
    }
}

static jlong get_long_attribute(JNIEnv *env, jobject manager, int attribute) {
    ENTER_VM_LEAF(env);
    return manager ? collector_attribute(manager_of_bean(object_of(manager)), attribute) : vm_attribute(attribute);
}

static jint get_long_attributes(JNIEnv *env, jobject manager, const int *attributes, jint count, jlong *values) {
    jint available = 0;
    for (jint index = 0; index < count; index++)
        available += (values[index] = get_long_attribute(env, manager, attributes[index])) != UNAVAILABLE;
    return available;
}

static jboolean get_boolean_attribute(UNUSED JNIEnv *env, int attribute) {
    switch (attribute) {
    case VERBOSE_GC: return log_is_on_standard_output(LOG_GC, false);
    case VERBOSE_CLASS: return log_is_on_standard_output(LOG_CLASS_LOAD, true);  // As in HotSpot.
    case MONITORS_CONTENTION: return LOAD_RELAXED(&time_thread_contention);
    case MONITORS_CPU_TIME: return LOAD_RELAXED(&monitors_cpu_time);
    case MONITORS_ALLOCATION: return LOAD_RELAXED(&monitors_allocation);
    default: return JNI_FALSE;
    }
}

static jboolean set_boolean_attribute(JNIEnv *env, int attribute, jboolean value) {
    jboolean previous = get_boolean_attribute(env, attribute);
    switch (attribute) {
    case VERBOSE_GC: log_set_enabled(LOG_GC, value); break;
    case VERBOSE_CLASS: log_set_enabled(LOG_CLASS_LOAD, value); break;
    case MONITORS_CONTENTION: STORE_RELAXED(&time_thread_contention, value); break;
    case MONITORS_CPU_TIME: STORE_RELAXED(&monitors_cpu_time, value); break;
    case MONITORS_ALLOCATION: STORE_RELAXED(&monitors_allocation, value); break;
    default: break;
    }
    return previous;
}

static jboolean reset_statistic(JNIEnv *env, jvalue subject, Statistic statistic) {
    ENTER_VM(env);
    if (statistic == STATISTIC_PEAK_POOL_USAGE)
        pool_reset_peak_usage(pool_of_bean(object_of(subject.l)));
    else if (statistic <= STATISTIC_CONTENTION_TIME)
        reset_thread_statistic(thread, statistic, subject.j);
    else
        return JNI_FALSE;
    return JNI_TRUE;
}

static jint get_version(UNUSED JNIEnv *env) { return MANAGEMENT_VERSION; }

static jint get_optional_support(UNUSED JNIEnv *env, OptionalSupport *support) {
    *support = (OptionalSupport){
        .low_memory_detection = true,
        .compilation_time = options.use_compiler,
        .thread_contention = true,
        .current_thread_cpu_time = true,
        .other_thread_cpu_time = true,
        .object_monitor_usage = true,
        .synchronizer_usage = true,
        .thread_allocated_memory = true,
        .diagnostic_commands = true,
    };
    return JNI_OK;
}

static ManagementFunctions functions;

static void fill_functions(void) {
    functions.get_version = get_version;
    functions.get_optional_support = get_optional_support;
    functions.get_long_attribute = get_long_attribute;
    functions.get_long_attributes = get_long_attributes;
    functions.get_boolean_attribute = get_boolean_attribute;
    functions.set_boolean_attribute = set_boolean_attribute;
    functions.reset_statistic = reset_statistic;
    management_add_command_functions(&functions);
    management_add_memory_functions(&functions);
    management_add_notification_functions(&functions);
    management_add_option_functions(&functions);
    management_add_thread_functions(&functions);
    management_add_thread_info_functions(&functions);
}

EXPORT void *JVM_GetManagement(jint version) {
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    pthread_once(&filled, fill_functions);
    return version == MANAGEMENT_VERSION ? &functions : NULL;
}
