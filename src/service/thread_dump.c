#include "service/thread_dump.h"

#include <inttypes.h>
#include <time.h>

#include "base/pointer_map.h"
#include "base/printable.h"
#include "heap/access.h"
#include "os/clock.h"
#include "runtime/java_thread.h"
#include "runtime/properties.h"
#include "runtime/strings.h"
#include "runtime/thread_snapshot.h"

typedef struct StatusWords {
    ThreadStatus status;
    const char *activity, *state, *towards_blocker;
} StatusWords;

static const StatusWords *words_for(ThreadStatus status) {
    static const StatusWords rows[] = {
        {STATUS_RUNNABLE, "runnable", "RUNNABLE", NULL},
        {STATUS_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)", NULL},
        {STATUS_WAITING, "in Object.wait()", "WAITING (on object monitor)", "waiting on"},
        {STATUS_WAITING_TIMED, "in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"},
        {STATUS_PARKED, "waiting on condition", "WAITING (parking)", "parking to wait for "},
        {STATUS_PARKED_TIMED, "waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "},
        {STATUS_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"},
    };
    for (size_t index = 0; index < COUNT_OF(rows); index++)
        if (rows[index].status == status) return &rows[index];
    return &rows[0];
}

const char *thread_state_text(ThreadStatus status) { return words_for(status)->state; }

static void print_name(Text *text, const ThreadSnapshot *snapshot) {
    AUTO_FREE char *name = java_thread_name(handle_get(snapshot->java_thread));
    text_append_char(text, '"');
    text_append_printable(text, name);
    text_append_char(text, '"');
}

static void print_object(Text *text, const char *opening, const Object *object, const char *closing) {
    text_printf(text, "%s0x%016" PRIxPTR "%s (a ", opening, (uintptr_t)object, closing);
    text_append_printable(text, external_name(class_of(object)).text);
    if (class_of(object) == library.class) {
        text_append(text, " for ");
        text_append_printable(text, external_name(mirror_class(object)).text);
    }
    text_append_char(text, ')');
}

static void print_lock(Text *text, const char *relation, const Object *object) {
    text_printf(text, "\t- %s%s", relation, *relation ? " " : "");
    print_object(text, "<", object, ">");
    text_append_char(text, '\n');
}

static void print_awaited_class(Text *text, const Object *mirror) {
    text_append(text, "\t- waiting on the Class initialization monitor for ");
    text_append_printable(text, external_name(mirror_class(mirror)).text);
    text_append_char(text, '\n');
}

// The threads of a pool have most of their frames in common, so `lines` keeps the line of each.
static void print_frame(Text *text, PointerMap *lines, TraceFrame frame) {
    const void *key = (const void *)((uintptr_t)frame.method << 32 | (uint32_t)frame.bci);
    char *line = pointer_map_get(lines, key);
    if (!line) {
        TEXT_SCOPE(place);
        frame_print(&place, low_pointer(frame.method), frame.bci);
        Text made = {0};
        text_append(&made, "\tat ");
        text_append_printable(&made, text_string(&place));
        text_append_char(&made, '\n');
        pointer_map_put(lines, key, line = text_take(&made));
    }
    text_append(text, line);
}

static void print_frames(Text *text, PointerMap *lines, const ThreadSnapshot *snapshot) {
    const char *towards_blocker = words_for(snapshot->status)->towards_blocker;
    const HeldMonitor *monitor = snapshot->monitors.items, *end = monitor + snapshot->monitors.count;
    for (uint32_t depth = 0; depth < snapshot->trace.count; depth++) {
        print_frame(text, lines, snapshot->trace.items[depth]);
        if (depth == 0 && towards_blocker && handle_get(snapshot->blocker))
            print_lock(text, towards_blocker, handle_get(snapshot->blocker));
        if (depth == 0 && handle_get(snapshot->awaited_class))
            print_awaited_class(text, handle_get(snapshot->awaited_class));
        for (; monitor != end && monitor->depth == (int32_t)depth; monitor++)
            print_lock(text, "locked", handle_get(monitor->object));
    }
}

static void print_synchronizers(Text *text, const ThreadSnapshot *snapshot) {
    text_append(text, "   Locked ownable synchronizers:\n");
    VECTOR_FOR_EACH(&snapshot->synchronizers, synchronizer) print_lock(text, "", handle_get(*synchronizer));
    text_append(text, snapshot->synchronizers.count ? "\n" : "\t- None\n\n");
}

static void print_thread(Text *text, PointerMap *lines, const ThreadSnapshot *snapshot) {
    const Object *object = handle_get(snapshot->java_thread);
    const StatusWords *words = words_for(snapshot->status);
    print_name(text, snapshot);
    text_printf(text,
                " #%" PRId64 "%s prio=%d os_prio=0 cpu=%.2fms elapsed=%.2fs allocated=%" PRIu64 "K tid=0x%016" PRIxPTR
                " nid=0x%x %s",
                java_thread_id(object), PRIMITIVE_FIELD(bool, object, OFFSET_OF(thread, daemon)) ? " daemon" : "",
                PRIMITIVE_FIELD(int32_t, object, OFFSET_OF(thread, priority)),
                (double)snapshot->cpu_nanoseconds / NANOSECONDS_PER_MILLISECOND,
                (double)snapshot->elapsed_nanoseconds / NANOSECONDS_PER_SECOND, snapshot->allocated_bytes / KB,
                (uintptr_t)thread_for(object), snapshot->os_id, words->activity);
    text_append(text, "  [0x0000000000000000]\n");  // Readers expect a stack address, and zero is an unknown one.
    text_printf(text, "   java.lang.Thread.State: %s\n", words->state);
    print_frames(text, lines, snapshot);
    text_append_char(text, '\n');
}

// A cycle is reported once, by its earliest member.
static bool leads_deadlock(const ThreadSnapshot *snapshot) {
    if (!snapshot->is_deadlocked) return false;
    const ThreadSnapshot *member = snapshot->awaited;
    while (member > snapshot) member = member->awaited;
    return member == snapshot;
}

static void print_deadlock(Text *text, PointerMap *lines, const ThreadSnapshot *leader) {
    text_append(text, "Found one Java-level deadlock:\n=============================\n");
    const ThreadSnapshot *member = leader;
    do {
        print_name(text, member);
        text_printf(text, ":\n  waiting %s ",
                    member->status == STATUS_BLOCKED ? "to lock monitor" : "for ownable synchronizer");
        print_object(text, "", handle_get(member->blocker), "");
        text_append(text, ",\n  which is held by ");
        member = member->awaited;
        print_name(text, member);
        text_append(text, "\n\n");
    } while (member != leader);

    text_append(text, "Java stack information for the threads listed above:\n"
                      "===================================================\n");
    do {
        print_name(text, member);
        text_append(text, ":\n");
        print_frames(text, lines, member);
    } while ((member = member->awaited) != leader);
    text_append_char(text, '\n');
}

static void print_heading(Text *text) {
    time_t now = time(NULL);
    struct tm parts;
    char date[32];
    strftime(date, sizeof date, "%F %T", localtime_r(&now, &parts));
    text_printf(text, "%s\nFull thread dump %s (%s %s):\n\n", date, property_get("java.vm.name"),
                property_get("java.vm.version"), property_get("java.vm.info"));
}

void thread_dump(Thread *self, bool with_synchronizers, Text *text) {
    HANDLE_SCOPE(self);
    ThreadSnapshots snapshots =
        snapshot_threads(self, NULL, 0, WITH_FRAMES | WITH_USAGE | (with_synchronizers ? WITH_SYNCHRONIZERS : 0));
    PointerMap lines = {0};
    print_heading(text);
    VECTOR_FOR_EACH(&snapshots, snapshot) {
        print_thread(text, &lines, snapshot);
        if (with_synchronizers) print_synchronizers(text, snapshot);
    }

    int deadlock_count = 0;
    VECTOR_FOR_EACH(&snapshots, snapshot) {
        if (!leads_deadlock(snapshot)) continue;
        print_deadlock(text, &lines, snapshot);
        deadlock_count++;
    }
    if (deadlock_count) text_printf(text, "Found %d deadlock%s.\n\n", deadlock_count, deadlock_count > 1 ? "s" : "");
    POINTER_MAP_FOR_EACH(&lines, entry) free(entry->value);
    pointer_map_free(&lines);
    snapshots_free(&snapshots);
}
