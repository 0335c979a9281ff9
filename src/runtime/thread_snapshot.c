#include "runtime/thread_snapshot.h"

#include "heap/access.h"
#include "heap/inspection.h"
#include "model/field.h"
#include "model/loader.h"
#include "os/clock.h"
#include "os/thread.h"
#include "runtime/monitor.h"
#include "thread/frame_iterator.h"
#include "thread/safepoint.h"

typedef struct Survey {
    Thread *self;
    const PointerMap *wanted;  // Identifiers, as keys; NULL for every thread.
    unsigned details;
    ThreadSnapshots snapshots;
    PointerMap by_object;  // A java.lang.Thread to its snapshot, while the world is stopped.
    PointerMap owners;     // A monitor to its owner, since many threads may wait for one.
} Survey;

static bool is_parked(ThreadStatus status) { return status == STATUS_PARKED || status == STATUS_PARKED_TIMED; }

// The java.lang.Thread that owns an AbstractOwnableSynchronizer; null for any other object.
static Object *synchronizer_owner(const Object *object) {
    // A walk of the heap asks this of every object, so the class is known by its place just below Object.
    const Class *class = class_of(object);
    if (class->depth < 1 || class_is_array(class)) return NULL;
    const Class *root = low_pointer(class->display[1]);
    if (!class_is_abstract(root) || root->loader != boot_loader) return NULL;
    if (strcmp(root->name, "java/util/concurrent/locks/AbstractOwnableSynchronizer") != 0) return NULL;
    return load_reference(object, class_declared_field(root, "exclusiveOwnerThread", "Ljava/lang/Thread;")->offset);
}

static const Thread *owner_of(Survey *survey, Object *monitor) {
    Thread *owner = pointer_map_get(&survey->owners, monitor);
    if (!owner && (owner = monitor_owner(monitor))) pointer_map_put(&survey->owners, monitor, owner);
    return owner;
}

static void record_blocker(Survey *survey, Thread *target, ThreadSnapshot *snapshot) {
    Object *blocker = NULL, *owner = NULL;
    if (is_parked(snapshot->status)) {
        blocker = load_reference(target->java_thread, OFFSET_OF(thread, park_blocker));
        if (blocker) owner = synchronizer_owner(blocker);
    } else if (snapshot->status != STATUS_RUNNABLE) {
        blocker = target->blocked_on ? target->blocked_on : target->waiting_on;
        const Thread *holder = blocker ? owner_of(survey, blocker) : NULL;
        if (holder && holder != target) owner = holder->java_thread;
    }
    snapshot->blocker = handle_new(survey->self, blocker);
    snapshot->owner = handle_new(survey->self, owner);
    snapshot->awaited_class =
        handle_new(survey->self, target->awaited_class ? class_mirror(target->awaited_class) : NULL);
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

static bool is_wanted(const Survey *survey, const Thread *target) {
    if (!java_thread_is_visible(target)) return false;
    int64_t identifier = java_thread_id(target->java_thread);
    return !survey->wanted || (identifier && pointer_map_get(survey->wanted, (void *)identifier));
}

static ThreadSnapshot *snapshot_of(const Survey *survey, const Object *java_thread) {
    return java_thread ? pointer_map_get(&survey->by_object, java_thread) : NULL;
}

static void record_synchronizer(Object *object, void *context) {
    Survey *survey = context;
    ThreadSnapshot *owner = snapshot_of(survey, synchronizer_owner(object));
    if (owner) VECTOR_PUSH(&owner->synchronizers, handle_new(survey->self, object));
}

// Each walk follows `awaited` up to a thread that has been visited. If that was on this walk, it is on a cycle.
static void mark_deadlocks(ThreadSnapshots *snapshots) {
    AUTO_FREE const ThreadSnapshot **visited_from = checked_calloc(snapshots->count + 1, sizeof(ThreadSnapshot *));
    VECTOR_FOR_EACH(snapshots, start) {
        const ThreadSnapshot *member = start;
        for (; member && !visited_from[member - snapshots->items]; member = member->awaited)
            visited_from[member - snapshots->items] = start;
        if (!member || visited_from[member - snapshots->items] != start) continue;
        for (; !member->is_deadlocked; member = member->awaited)
            snapshots->items[member - snapshots->items].is_deadlocked = true;
    }
}

static void relate_snapshots(Survey *survey) {
    VECTOR_FOR_EACH(&survey->snapshots, snapshot) {
        pointer_map_put(&survey->by_object, handle_get(snapshot->java_thread), snapshot);
    }
    VECTOR_FOR_EACH(&survey->snapshots, snapshot) {
        if (snapshot->status == STATUS_BLOCKED || (is_parked(snapshot->status) && !(survey->details & MONITORS_ONLY)))
            snapshot->awaited = snapshot_of(survey, handle_get(snapshot->owner));
    }
    mark_deadlocks(&survey->snapshots);
    if (survey->details & WITH_SYNCHRONIZERS) heap_for_each_object(record_synchronizer, survey);
    pointer_map_free(&survey->by_object);
}

static void take_snapshots(void *context) {
    Survey *survey = context;
    FOR_EACH_THREAD(target) {
        if (!is_wanted(survey, target)) continue;
        ThreadSnapshot snapshot = {
            .java_thread = handle_new(survey->self, target->java_thread),
            .status = java_thread_status(target->java_thread),
            .os_id = target->os_id,
            .is_in_native = thread_state(target) == THREAD_IN_NATIVE,
            .is_suspended = LOAD_RELAXED(&target->requests) & REQUEST_SUSPEND,
            .blocking = target->blocking,
            .waiting = target->waiting,
        };
        record_blocker(survey, target, &snapshot);
        if (survey->details & AWAITING_ONLY && !handle_get(snapshot.owner)) continue;
        if (survey->details & WITH_USAGE) {
            snapshot.cpu_nanoseconds = os_cpu_nanoseconds_of(target->os_id, true);
            snapshot.elapsed_nanoseconds = os_monotonic_nanoseconds() - target->start_time;
            snapshot.allocated_bytes = thread_allocated_bytes(target);
        }
        if (survey->details & WITH_FRAMES) {
            snapshot.trace = stack_trace_capture(survey->self, target);
            record_monitors(survey->self, target, &snapshot);
        }
        VECTOR_PUSH(&survey->snapshots, snapshot);
    }
    relate_snapshots(survey);
}

ThreadSnapshots snapshot_threads(Thread *self, const int64_t *identifiers, size_t identifier_count, unsigned details) {
    PointerMap wanted = {0};
    for (size_t index = 0; index < identifier_count; index++)
        if (identifiers[index]) pointer_map_put(&wanted, (void *)identifiers[index], &wanted);
    Survey survey = {.self = self, .wanted = identifiers ? &wanted : NULL, .details = details};
    java_thread_await_starts(self);
    if (!(details & WITH_SYNCHRONIZERS) || !heap_inspect(self, take_snapshots, &survey)) {
        survey.details &= ~(unsigned)WITH_SYNCHRONIZERS;
        stop_the_world(self, take_snapshots, &survey);
    }
    pointer_map_free(&wanted);
    pointer_map_free(&survey.owners);
    return survey.snapshots;
}

void snapshots_free(ThreadSnapshots *snapshots) {
    VECTOR_FOR_EACH(snapshots, snapshot) {
        VECTOR_FREE(&snapshot->trace);
        VECTOR_FREE(&snapshot->monitors);
        VECTOR_FREE(&snapshot->synchronizers);
    }
    VECTOR_FREE(snapshots);
}
