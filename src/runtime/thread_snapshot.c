#include "runtime/thread_snapshot.h"

#include "heap/access.h"
#include "model/field.h"
#include "runtime/monitor.h"
#include "thread/frame_iterator.h"
#include "thread/safepoint.h"

typedef struct Request {
    Thread *self;
    const int64_t *identifiers;
    size_t identifier_count;
    bool with_frames;
    ThreadSnapshots snapshots;
} Request;

static bool is_parked(ThreadStatus status) { return status == STATUS_PARKED || status == STATUS_PARKED_TIMED; }

Object *synchronizer_owner(const Object *object) {
    // A walk of the heap asks this of every object, so the class is known by its place just below Object.
    const Class *class = class_of(object);
    if (class->depth < 1 || class_is_array(class)) return NULL;
    const Class *root = low_pointer(class->display[1]);
    if (strcmp(root->name, "java/util/concurrent/locks/AbstractOwnableSynchronizer") != 0) return NULL;
    return load_reference(object, class_declared_field(root, "exclusiveOwnerThread", "Ljava/lang/Thread;")->offset);
}

static void record_blocker(Thread *self, Thread *target, ThreadSnapshot *snapshot) {
    Object *blocker = NULL, *owner = NULL;
    if (is_parked(snapshot->status)) {
        blocker = load_reference(target->java_thread, OFFSET_OF(thread, park_blocker));
        if (blocker) owner = synchronizer_owner(blocker);
    } else if (snapshot->status != STATUS_RUNNABLE) {
        blocker = target->blocked_on ? target->blocked_on : target->waiting_on;
        Thread *holder = blocker ? monitor_owner(blocker) : NULL;
        if (holder && holder != target) owner = holder->java_thread;
    }
    snapshot->blocker = handle_new(self, blocker);
    snapshot->owner = handle_new(self, owner);
}

static void record_monitors(Thread *self, Thread *target, ThreadSnapshot *snapshot) {
    int32_t depth = 0;
    for (JavaFrame frame = java_frame_top(target); frame.method; java_frame_next(&frame), depth++)
        for (uint32_t index = frame.lock_count; index-- > 0;) {
            Object *object = java_frame_lock(&frame, index);
            bool is_released = object == target->waiting_on || object == target->blocked_on;
            if (object) VECTOR_PUSH(&snapshot->monitors, (HeldMonitor){handle_new(self, object), depth, is_released});
        }
}

static bool is_wanted(const Request *request, const Thread *target) {
    if (!target->java_thread || !thread_for(target->java_thread)) return false;
    if (java_thread_status(target->java_thread) == STATUS_NEW) return false;  // It is still attaching.
    if (!request->identifiers) return true;
    for (size_t index = 0; index < request->identifier_count; index++)
        if (request->identifiers[index] == java_thread_id(target->java_thread)) return true;
    return false;
}

static void take_snapshots(void *context) {
    Request *request = context;
    FOR_EACH_THREAD(target) {
        if (!is_wanted(request, target)) continue;
        ThreadSnapshot snapshot = {
            .java_thread = handle_new(request->self, target->java_thread),
            .status = java_thread_status(target->java_thread),
            .os_id = target->os_id,
            .is_in_native = thread_state(target) == THREAD_IN_NATIVE,
            .is_suspended = LOAD_RELAXED(&target->requests) & REQUEST_SUSPEND,
            .blocking = target->blocking,
            .waiting = target->waiting,
        };
        record_blocker(request->self, target, &snapshot);
        if (request->with_frames) {
            snapshot.trace = stack_trace_capture(request->self, target);
            record_monitors(request->self, target, &snapshot);
        }
        VECTOR_PUSH(&request->snapshots, snapshot);
    }
}

ThreadSnapshots snapshot_threads(Thread *self, const int64_t *identifiers, size_t identifier_count, bool with_frames) {
    Request request = {self, identifiers, identifier_count, with_frames, {0}};
    java_thread_await_starts(self);
    stop_the_world(self, take_snapshots, &request);
    return request.snapshots;
}

void snapshots_free(ThreadSnapshots *snapshots) {
    VECTOR_FOR_EACH(snapshots, snapshot) {
        VECTOR_FREE(&snapshot->trace);
        VECTOR_FREE(&snapshot->monitors);
    }
    VECTOR_FREE(snapshots);
}

const ThreadSnapshot *snapshot_awaited(const ThreadSnapshots *snapshots, const ThreadSnapshot *snapshot,
                                       bool with_synchronizers) {
    bool wants_lock = snapshot->status == STATUS_BLOCKED || (with_synchronizers && is_parked(snapshot->status));
    if (!wants_lock || !handle_get(snapshot->owner)) return NULL;
    VECTOR_FOR_EACH(snapshots, other) {
        if (handle_get(other->java_thread) == handle_get(snapshot->owner)) return other;
    }
    return NULL;
}

bool snapshot_is_deadlocked(const ThreadSnapshots *snapshots, const ThreadSnapshot *snapshot, bool with_synchronizers) {
    const ThreadSnapshot *awaited = snapshot;
    for (uint32_t steps = 0; awaited && steps < snapshots->count; steps++) {
        awaited = snapshot_awaited(snapshots, awaited, with_synchronizers);
        if (awaited == snapshot) return true;
    }
    return false;
}
