#include "service/trace/recorder.h"

#include "base/json.h"
#include "base/options.h"
#include "heap/pools.h"
#include "service/trace/objects.h"
#include "service/trace/scene.h"
#include "thread/safepoint.h"

#include <errno.h>
#include <sys/socket.h>

static struct {
    Mutex lock;
    int step_count;
    bool is_over;
    uint64_t seen_pauses[PAUSE_KIND_COUNT];
} recorder;

bool recording_is_over(void) { return LOAD_RELAXED(&recorder.is_over); }

static bool deliver(const Text *line) {
    ssize_t size = 0;
    for (size_t sent = 0; sent < line->length; sent += (size_t)MAXIMUM(size, 0))
        if ((size = send(options.trace_descriptor, line->characters + sent, line->length - sent, MSG_NOSIGNAL)) < 0 &&
            errno != EINTR)
            return false;
    while ((size = recv(options.trace_descriptor, &(char){0}, 1, 0)) < 0 && errno == EINTR) continue;
    return size == 1;
}

static void send_step(Thread *thread, TraceStep step) {
    TEXT_SCOPE(line);
    TEXT_SCOPE(note);
    json_begin(&line, NULL, '{');
    json_begin(&line, "set", '{');
    scene_begin(&line);
    if (step.explain) step.explain(thread, &note, step.context);
    uint32_t thread_number = scene_show_thread(thread);
    scene_end();
    json_end(&line, '}');
    json_add_string(&line, "kind", step.kind);
    json_add_integer(&line, "thread", thread_number);
    if (note.length) json_add_string(&line, "note", text_string(&note));
    if (step.skipped_frames) json_add_integer(&line, "skipped", step.skipped_frames);
    if (step.handler) json_add_integer(&line, "handler", step.handler - 1);
    text_append(&line, "}\n");

    thread_leave_running(thread, THREAD_BLOCKED);
    if (!deliver(&line)) STORE_RELAXED(&recorder.is_over, true);
    thread_enter_running(thread);
}

static uint64_t unseen_pauses(PauseKind kind) { return pause_count(kind) - recorder.seen_pauses[kind]; }

static void explain_collections(UNUSED Thread *thread, Text *note, UNUSED void *context) {
    PauseKind kind = unseen_pauses(PAUSE_FULL)    ? PAUSE_FULL
                     : unseen_pauses(PAUSE_YOUNG) ? PAUSE_YOUNG
                                                  : PAUSE_CONCURRENT;
    if (kind == PAUSE_CONCURRENT)
        text_append(note, "A pause of the concurrent collector");
    else
        text_printf(note, "A %s collection (%s)", kind == PAUSE_FULL ? "full" : "minor",
                    cause_name(last_pauses[kind].cause));
    uint64_t total = 0;
    for (kind = 0; kind < PAUSE_KIND_COUNT; kind++) {
        total += unseen_pauses(kind);
        recorder.seen_pauses[kind] = pause_count(kind);
    }
    if (total > 1) text_printf(note, ", and %d more", (int)total - 1);
    Fates fates = follow_collected_objects();
    text_printf(note, ". Of the objects seen so far: %u freed, %u copied to a survivor space, %u promoted.",
                fates.freed, fates.survived, fates.promoted);
}

static void explain_limit(UNUSED Thread *thread, Text *note, UNUSED void *context) {
    text_printf(note,
                "Recording stops at its limit of %d steps, and the program runs on. Use --limit or --from to see more.",
                options.trace_limit);
}

static void catch_up_with_collections(Thread *thread) {
    for (PauseKind kind = 0; kind < PAUSE_KIND_COUNT && !recorder.step_count; kind++)
        recorder.seen_pauses[kind] = pause_count(kind);
    // Another thread may collect again while this one waits for the reader.
    while (!recorder.is_over &&
           unseen_pauses(PAUSE_YOUNG) + unseen_pauses(PAUSE_FULL) + unseen_pauses(PAUSE_CONCURRENT))
        send_step(thread, (TraceStep){.kind = "collection", .explain = explain_collections});
}

void record_step(Thread *thread, TraceStep step) {
    mutex_lock_blocked(thread, &recorder.lock);
    catch_up_with_collections(thread);
    if (!recorder.is_over && recorder.step_count++ < options.trace_limit) {
        send_step(thread, step);
    } else if (!recorder.is_over) {
        send_step(thread, (TraceStep){.kind = "limit", .explain = explain_limit});
        STORE_RELAXED(&recorder.is_over, true);
    }
    mutex_unlock(&recorder.lock);
}
