// threads.c: each thread's state, locks and stack.
#include "runtime/thread_snapshot.h"
#include "service/thread_dump.h"
#include "service/watch/places.h"
#include "service/watch/views.h"

enum { SHOWN_FRAMES = 200 };

static void add_stack(Text *json, const ThreadSnapshot *snapshot) {
    json_begin(json, "frames", '[');
    for (uint32_t depth = 0; depth < MINIMUM(snapshot->trace.count, SHOWN_FRAMES); depth++)
        add_place(json, NULL, low_pointer(snapshot->trace.items[depth].method), snapshot->trace.items[depth].bci);
    json_end(json, ']');
    json_begin(json, "locks", '[');
    VECTOR_FOR_EACH(&snapshot->monitors, monitor) {
        if (monitor->is_released) continue;
        json_begin(json, NULL, '{');
        json_add_integer(json, "depth", monitor->depth);
        json_add_string(json, "class", source_name(class_of(handle_get(monitor->object))).text);
        json_end(json, '}');
    }
    json_end(json, ']');
}

static void add_thread(Text *json, const ThreadSnapshot *snapshot, bool with_stack) {
    const Object *object = handle_get(snapshot->java_thread), *blocker = handle_get(snapshot->blocker);
    json_begin(json, NULL, '{');
    json_add_integer(json, "id", java_thread_id(object));
    add_thread_name(json, "name", object);
    json_add_flag(json, "daemon", PRIMITIVE_FIELD(bool, object, OFFSET_OF(thread, daemon)));
    json_add_string(json, "state", thread_state_text(snapshot->status));
    json_add_flag(json, "deadlocked", snapshot->is_deadlocked);
    json_add_integer(json, "cpu", snapshot->cpu_nanoseconds);
    json_add_integer(json, "allocated", (int64_t)snapshot->allocated_bytes);
    if (blocker) json_add_string(json, "blocker", source_name(class_of(blocker)).text);
    if (handle_get(snapshot->owner)) add_thread_name(json, "owner", handle_get(snapshot->owner));
    json_add_integer(json, "depth", snapshot->trace.count);
    if (with_stack) add_stack(json, snapshot);
    json_end(json, '}');
}

// Only the thread whose identifier is given has its stack walked, so that the pause is short however many there are.
bool view_threads(Session *session, const char *argument) {
    HANDLE_SCOPE(session->thread);
    Text *json = session->output;
    ThreadSnapshots all = snapshot_threads(session->thread, NULL, 0, WITH_USAGE);
    json_add_integer(json, "time", os_monotonic_nanoseconds());
    json_begin(json, "threads", '[');
    VECTOR_FOR_EACH(&all, snapshot) add_thread(json, snapshot, false);
    json_end(json, ']');
    snapshots_free(&all);

    int64_t identifier = strtoll(argument, NULL, 10);
    ThreadSnapshots chosen = snapshot_threads(session->thread, &identifier, 1, WITH_FRAMES | WITH_USAGE);
    json_begin(json, "chosen", '[');
    VECTOR_FOR_EACH(&chosen, snapshot) add_thread(json, snapshot, true);
    json_end(json, ']');
    snapshots_free(&chosen);
    return true;
}
