// threads.c: what ThreadMXBean measures of threads: processor time, allocation and contention.
#include "jdk/management/interface.h"
#include "os/thread.h"
#include "runtime/java_thread.h"

enum { NOT_ALIVE = -1 };

typedef int64_t (*Measure)(const Thread *target);

static int64_t allocated_bytes(const Thread *target) { return (int64_t)thread_allocated_bytes(target); }
static int64_t total_time(const Thread *target) { return os_cpu_nanoseconds_of(target->os_id, true); }
static int64_t user_time(const Thread *target) { return os_cpu_nanoseconds_of(target->os_id, false); }

static int64_t measure_thread(Thread *thread, int64_t identifier, Measure measure) {
    if (identifier == 0) return measure(thread);
    java_thread_await_starts(thread);
    thread_list_lock(thread);
    const Thread *target = java_thread_with_id(identifier);
    int64_t value = target ? measure(target) : NOT_ALIVE;
    thread_list_unlock();
    return value;
}

static void measure_each(JNIEnv *env, jlongArray identifiers, jlongArray values, Measure measure) {
    ENTER_VM_LEAF(env);
    int32_t count = MINIMUM(array_length(object_of(identifiers)), array_length(object_of(values)));
    for (int32_t index = 0; index < count; index++) {
        int64_t value = measure_thread(thread, ARRAY_ELEMENTS(int64_t, object_of(identifiers))[index], measure);
        ARRAY_ELEMENTS(int64_t, object_of(values))[index] = value;
    }
}

static jlong get_allocated_bytes(JNIEnv *env, jlong identifier) {
    ENTER_VM_LEAF(env);
    return measure_thread(thread, identifier, allocated_bytes);
}

static void get_allocated_bytes_of_each(JNIEnv *env, jlongArray identifiers, jlongArray sizes) {
    measure_each(env, identifiers, sizes, allocated_bytes);
}

static jlong get_total_allocated_bytes(JNIEnv *env) {
    static uint64_t highest;  // The sum is approximate, but is promised never to fall.
    ENTER_VM_LEAF(env);
    thread_list_lock(thread);
    uint64_t total = thread_counts.bytes_of_ended;
    FOR_EACH_THREAD(target) {
        const Object *java_thread = LOAD_ACQUIRE(&target->java_thread);
        if (java_thread && thread_for(java_thread)) total += thread_allocated_bytes(target);
    }
    total = highest = MAXIMUM(highest, total);
    thread_list_unlock();
    return (jlong)total;
}

static jlong get_cpu_time(JNIEnv *env, jlong identifier, jboolean with_system_time) {
    ENTER_VM_LEAF(env);
    return measure_thread(thread, identifier, with_system_time ? total_time : user_time);
}

static void get_cpu_time_of_each(JNIEnv *env, jlongArray identifiers, jlongArray times, jboolean with_system_time) {
    measure_each(env, identifiers, times, with_system_time ? total_time : user_time);
}

// The VM's own threads are not shown.
static jint get_internal_thread_times(UNUSED JNIEnv *env, UNUSED jobjectArray names, UNUSED jlongArray times) {
    return 0;
}

void reset_thread_statistic(Thread *thread, Statistic statistic, int64_t identifier) {
    thread_list_lock(thread);
    if (statistic == STATISTIC_PEAK_THREAD_COUNT) thread_counts.peak = thread_counts.live;
    const Thread *chosen = java_thread_with_id(identifier);
    FOR_EACH_THREAD(target) {
        if (identifier && target != chosen) continue;
        if (statistic == STATISTIC_CONTENTION_COUNT) target->blocking.count = target->waiting.count = 0;
        if (statistic == STATISTIC_CONTENTION_TIME) target->blocking.nanoseconds = target->waiting.nanoseconds = 0;
    }
    thread_list_unlock();
}

void management_add_thread_functions(ManagementFunctions *functions) {
    functions->get_allocated_bytes = get_allocated_bytes;
    functions->get_allocated_bytes_of_each = get_allocated_bytes_of_each;
    functions->get_total_allocated_bytes = get_total_allocated_bytes;
    functions->get_cpu_time = get_cpu_time;
    functions->get_cpu_time_of_each = get_cpu_time_of_each;
    functions->get_internal_thread_times = get_internal_thread_times;
}
