#include "service/watch/watch.h"

#include "service/watch/journeys.h"
#include "service/watch/views.h"
#include "thread/safepoint.h"

static uint32_t watcher_count;  // Changes with the world stopped.

static void watch_pause(const Pause *pause, const HeapUsage *after, bool is_abandoned) {
    pauses_note(pause, after);
    if (!is_abandoned) journeys_advance(pause);
}

static void add_watcher(UNUSED void *context) {
    if (watcher_count++) return;
    pause_watcher = watch_pause;
    sites_start();
}

static void remove_watcher(UNUSED void *context) {
    if (--watcher_count) return;
    pause_watcher = NULL;
    pauses_forget();
    sites_stop();
}

void watch_begin(Thread *thread) { stop_the_world(thread, add_watcher, NULL); }
void watch_end(Thread *thread) { stop_the_world(thread, remove_watcher, NULL); }

bool watch_answer(Session *session, const char *const *arguments) {
#define AS_ROW(name) {#name, view_##name},
    static const struct {
        char name[16];
        bool (*add)(Session *session, const char *argument);
    } views[] = {VIEWS(AS_ROW)};
    for (size_t index = 0; index < COUNT_OF(views); index++) {
        if (strcmp(views[index].name, arguments[0]) != 0) continue;
        json_begin(session->output, NULL, '{');
        bool is_added = views[index].add(session, arguments[1]);
        json_end(session->output, '}');
        if (!is_added) text_truncate(session->output, 0);
        return is_added;
    }
    return session_fail(session, "There is no such view.");
}
