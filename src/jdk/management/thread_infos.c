// thread_infos.c: snapshots of threads as ThreadInfo objects, and the search for deadlocks.
#include "base/pointer_map.h"
#include "jdk/management/interface.h"
#include "jdk/support.h"
#include "os/clock.h"
#include "runtime/allocation.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/thread_snapshot.h"

// Bits that ThreadInfo expects beside the status.
enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000 };

typedef struct Inquiry {
    Thread *thread;
    Method *constructor;  // Of ThreadInfo.
    int32_t max_depth;    // Negative for no limit.
    bool with_monitors;
} Inquiry;

static bool is_reported(const Inquiry *inquiry, const HeldMonitor *monitor) {
    return inquiry->with_monitors && !monitor->is_released &&
           (inquiry->max_depth < 0 || monitor->depth < inquiry->max_depth);
}

MAY_THROW static Object *synchronizers_of(const Inquiry *inquiry, const ThreadSnapshot *snapshot) {
    Handles owned = {0};
    VECTOR_FOR_EACH(&snapshot->synchronizers, each) VECTOR_PUSH(&owned, *each);
    return array_of_handles(inquiry->thread, library.object, &owned);
}

static int64_t milliseconds_waited(const struct WaitStatistics *statistics) {
    if (!LOAD_RELAXED(&time_thread_contention)) return -1;
    int64_t so_far = statistics->since ? os_monotonic_nanoseconds() - statistics->since : 0;
    return (statistics->nanoseconds + so_far) / NANOSECONDS_PER_MILLISECOND;
}

MAY_THROW static Object *new_thread_info(const Inquiry *inquiry, const ThreadSnapshot *snapshot) {
    Thread *thread = inquiry->thread;
    HANDLE_SCOPE(thread);
    StackTrace trace = snapshot->trace;
    if (inquiry->max_depth >= 0) trace.count = MINIMUM(trace.count, (uint32_t)inquiry->max_depth);
    int32_t monitor_count = 0;
    VECTOR_FOR_EACH(&snapshot->monitors, monitor) { monitor_count += is_reported(inquiry, monitor); }

    Handle elements = handle_new(thread, stack_trace_to_elements(thread, &trace));
    if (!handle_get(elements)) return NULL;
    Handle synchronizers = handle_new(thread, synchronizers_of(inquiry, snapshot));
    if (!handle_get(synchronizers)) return NULL;
    Handle monitors = handle_new(thread, new_object_array(thread, library.object, monitor_count));
    if (!handle_get(monitors)) return NULL;
    Handle info = handle_new(thread, new_object(thread, inquiry->constructor->holder));
    if (!handle_get(info)) return NULL;
    Object *depths = new_primitive_array(thread, TYPE_INT, monitor_count);
    if (!depths) return NULL;
    int32_t index = 0;
    VECTOR_FOR_EACH(&snapshot->monitors, monitor) {
        if (!is_reported(inquiry, monitor)) continue;
        array_store_reference(handle_get(monitors), index, handle_get(monitor->object));
        ARRAY_ELEMENTS(int32_t, depths)[index++] = monitor->depth;
    }

    int32_t state = (int32_t)snapshot->status | (snapshot->is_suspended ? STATE_SUSPENDED : 0) |
                    (snapshot->is_in_native ? STATE_IN_NATIVE : 0);
    bool is_made = call_method(
        thread, inquiry->constructor,
        ARGUMENTS(handle_value(info), handle_value(snapshot->java_thread), int_value(state),
                  handle_value(snapshot->blocker), handle_value(snapshot->owner),
                  long_value((int64_t)snapshot->blocking.count), long_value(milliseconds_waited(&snapshot->blocking)),
                  long_value((int64_t)snapshot->waiting.count), long_value(milliseconds_waited(&snapshot->waiting)),
                  handle_value(elements), handle_value(monitors), reference_value(depths), handle_value(synchronizers)),
        NULL);
    return is_made ? handle_get(info) : NULL;
}

// An element for each identifier, null if its thread is not alive; or, without identifiers, one for each thread.
MAY_THROW static Object *new_info_array(const Inquiry *inquiry, const ThreadSnapshots *snapshots,
                                        const int64_t *identifiers, int32_t count) {
    Handle infos = handle_new(inquiry->thread, new_object_array(inquiry->thread, inquiry->constructor->holder, count));
    __attribute__((cleanup(pointer_map_free))) PointerMap by_identifier = {0};
    if (identifiers) VECTOR_FOR_EACH(snapshots, snapshot) {
            pointer_map_put(&by_identifier, (void *)java_thread_id(handle_get(snapshot->java_thread)), snapshot);
        }
    for (int32_t index = 0; handle_get(infos) && index < count; index++) {
        const ThreadSnapshot *snapshot =
            identifiers ? pointer_map_get(&by_identifier, (void *)identifiers[index]) : &snapshots->items[index];
        if (!snapshot) continue;
        Object *info = new_thread_info(inquiry, snapshot);
        if (!info) return NULL;
        array_store_reference(handle_get(infos), index, info);
    }
    return handle_get(infos);
}

MAY_THROW static Object *inquire(Inquiry inquiry, jlongArray wanted, bool with_synchronizers) {
    Thread *thread = inquiry.thread;
    HANDLE_SCOPE(thread);
    Class *class = require_boot_class(thread, "java/lang/management/ThreadInfo");
    if (!class) return NULL;
    inquiry.constructor = class_declared_method(
        class, "<init>",
        "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
        "[Ljava/lang/Object;[I[Ljava/lang/Object;)V");
    size_t count = wanted ? (size_t)array_length(object_of(wanted)) : 0;
    AUTO_FREE int64_t *identifiers = wanted ? checked_calloc(count + 1, sizeof *identifiers) : NULL;
    if (wanted) memcpy(identifiers, ARRAY_ELEMENTS(int64_t, object_of(wanted)), count * sizeof *identifiers);

    unsigned details = (inquiry.max_depth ? WITH_FRAMES : 0) | (with_synchronizers ? WITH_SYNCHRONIZERS : 0);
    ThreadSnapshots snapshots = snapshot_threads(thread, identifiers, count, details);
    Object *infos = new_info_array(&inquiry, &snapshots, identifiers, (int32_t)(wanted ? count : snapshots.count));
    snapshots_free(&snapshots);
    return infos;
}

static jobjectArray dump_threads(JNIEnv *env, jlongArray identifiers, jboolean with_monitors,
                                 jboolean with_synchronizers, jint max_depth) {
    ENTER_VM(env);
    Inquiry inquiry = {.thread = thread, .max_depth = max_depth, .with_monitors = with_monitors};
    return local_reference(thread, inquire(inquiry, identifiers, with_synchronizers));
}

static jint get_thread_info(JNIEnv *env, jlongArray identifiers, jint max_depth, jobjectArray infos) {
    ENTER_VM(env);
    Object *found = inquire((Inquiry){.thread = thread, .max_depth = max_depth}, identifiers, false);
    if (!found) return JNI_ERR;
    array_copy_references(found, 0, object_of(infos), 0, MINIMUM(array_length(found), array_length(object_of(infos))));
    return JNI_OK;
}

// Null if there are none, or if it threw.
static Object *deadlocked_threads(Thread *thread, bool with_synchronizers) {
    HANDLE_SCOPE(thread);
    ThreadSnapshots snapshots =
        snapshot_threads(thread, NULL, 0, AWAITING_ONLY | (with_synchronizers ? 0 : MONITORS_ONLY));
    Handles found = {0};
    VECTOR_FOR_EACH(&snapshots, snapshot) {
        if (snapshot->is_deadlocked) VECTOR_PUSH(&found, snapshot->java_thread);
    }
    snapshots_free(&snapshots);
    return found.count ? array_of_handles(thread, library.thread, &found) : NULL;
}

static jobjectArray find_deadlocks(JNIEnv *env, jboolean monitors_only) {
    ENTER_VM(env);
    return local_reference(thread, deadlocked_threads(thread, !monitors_only));
}

static jobjectArray find_monitor_deadlocks(JNIEnv *env) { return find_deadlocks(env, true); }

void management_add_thread_info_functions(ManagementFunctions *functions) {
    functions->get_thread_info = get_thread_info;
    functions->dump_threads = dump_threads;
    functions->find_deadlocks = find_deadlocks;
    functions->find_monitor_deadlocks = find_monitor_deadlocks;
}
