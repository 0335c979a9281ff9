// monitors.c: what JVMTI tells of objects and their monitors.
#include "jdk/jvmti/interface.h"
#include "runtime/identity_hash.h"
#include "runtime/monitor.h"
#include "runtime/monitor_table.h"

JVMTI_FUNCTION(GetObjectHashCode, START | LIVE, true, OBJECT(object), NEEDED(jint *, hash)) {
    *hash = identity_hash(object_of(object));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetObjectSize, START | LIVE, true, OBJECT(object), NEEDED(jlong *, size)) {
    *size = (jlong)object_size(object_of(object));
    return JVMTI_ERROR_NONE;
}

// ---- Of a thread ----

typedef VECTOR(jvmtiMonitorStackDepthInfo) OwnedMonitors;

static void add_owned(Thread *self, const Thread *target, OwnedMonitors *owned, Object *object, jint depth) {
    if (!object || object == target->waiting_on) return;
    VECTOR_FOR_EACH(owned, earlier) {
        if (object_of(earlier->monitor) == object) return;
    }
    VECTOR_PUSH(owned, (jvmtiMonitorStackDepthInfo){local_reference(self, object), depth});
}

static OwnedMonitors owned_monitors(Thread *self, Thread *target) {
    OwnedMonitors owned = {0};
    jint depth = 0;
    for (JavaFrame frame = java_frame_top(target); frame.method; java_frame_next(&frame), depth++)
        for (uint32_t index = frame.lock_count; index-- > 0;)
            add_owned(self, target, &owned, java_frame_lock(&frame, index), depth);
    return owned;
}

JVMTI_FUNCTION(GetOwnedMonitorStackDepthInfo, LIVE, has->can_get_owned_monitor_stack_depth_info, STOPPED(target),
               NEEDED(jint *, count), NEEDED(jvmtiMonitorStackDepthInfo **, infos)) {
    OwnedMonitors owned = owned_monitors(thread, target);
    *count = (jint)owned.count;
    *infos = owned.items;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetOwnedMonitorInfo, LIVE, has->can_get_owned_monitor_info, STOPPED(target), NEEDED(jint *, count),
               NEEDED(jobject **, monitors)) {
    OwnedMonitors owned = owned_monitors(thread, target);
    References found = {0};
    VECTOR_FOR_EACH(&owned, each) VECTOR_PUSH(&found, each->monitor);
    VECTOR_FREE(&owned);
    return give_references(&found, count, monitors);
}

JVMTI_FUNCTION(GetCurrentContendedMonitor, LIVE, has->can_get_current_contended_monitor, STOPPED(target),
               NEEDED(jobject *, monitor)) {
    *monitor = local_reference(thread, target->blocked_on ? target->blocked_on : target->waiting_on);
    return JVMTI_ERROR_NONE;
}

// ---- Of an object ----

typedef struct {
    Thread *self;
    jobject object;
    jvmtiMonitorUsage *usage;
} UsageRequest;

static jint entry_count(const Thread *owner, Object *object) {
    jint count = is_inflated(object) ? (jint)monitor_of(object)->jni_count : 0;
    for (Object **entry = owner->locks.base; entry != owner->locks.top; entry++) count += *entry == object;
    return count;
}

// As in HotSpot 17, those that wait for a notification also count among those that wait for the lock.
static void find_usage(void *context) {
    const UsageRequest *request = context;
    jvmtiMonitorUsage *usage = request->usage;
    Object *object = object_of(request->object);
    const Thread *owner = monitor_owner(object);
    usage->owner = owner ? local_reference(request->self, owner->java_thread) : NULL;
    usage->entry_count = owner ? entry_count(owner, object) : 0;

    References wanting = {0}, waiting = {0};
    FOR_EACH_THREAD(thread) {
        if (thread->blocked_on != object && thread->waiting_on != object) continue;
        VECTOR_PUSH(&wanting, local_reference(request->self, thread->java_thread));
        if (thread->waiting_on == object) VECTOR_PUSH(&waiting, local_reference(request->self, thread->java_thread));
    }
    give_references(&wanting, &usage->waiter_count, &usage->waiters);
    give_references(&waiting, &usage->notify_waiter_count, &usage->notify_waiters);
}

JVMTI_FUNCTION(GetObjectMonitorUsage, LIVE, has->can_get_monitor_info, OBJECT(object),
               NEEDED(jvmtiMonitorUsage *, usage)) {
    stop_the_world(thread, find_usage, &(UsageRequest){thread, object, usage});
    return JVMTI_ERROR_NONE;
}
