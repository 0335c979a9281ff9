#include "heap/pause.h"

#include "base/options.h"
#include "heap/collector.h"
#include "heap/heap_log.h"
#include "heap/pools.h"
#include "heap/references.h"
#include "heap/verify.h"
#include "model/agents.h"
#include "thread/safepoint.h"

enum { FUTILE_FULLS_TO_GIVE_UP = 5, FUTILE_PERCENT = 2 };

PauseTotals pause_totals[PAUSE_KIND_COUNT];
void (*pause_watcher)(const Pause *pause, const HeapUsage *after, bool is_abandoned);
void (*dump_in_pause)(void);

static int64_t heap_birth, last_resumption;
static uint64_t stopping_at_resumption;
static uint32_t collection_count, futile_fulls;
static bool last_was_abandoned;

HeapUsage heap_usage(void) {
    HeapUsage usage = collector->usage();
    usage.metaspace_used = metaspace_used();
    return usage;
}

void pauses_initialize(void) {
    heap_birth = last_resumption = os_monotonic_nanoseconds();
    for (int kind = 0; kind < PAUSE_KIND_COUNT; kind++) pause_totals[kind].last_end = heap_birth;
}

uint32_t next_collection_number(void) { return __atomic_fetch_add(&collection_count, 1, __ATOMIC_RELAXED); }

Pause pause_begin_as(PauseKind kind, CollectionCause cause, const char *title, uint32_t number) {
    if (options.verify_before_gc && !last_was_abandoned) heap_verify("before a collection");
    if (kind == PAUSE_FULL && options.heap_dump_before_full_gc && !last_was_abandoned) dump_in_pause();
    last_was_abandoned = false;
    TELL_AGENTS(collection, false);
    int64_t now = os_monotonic_nanoseconds();
    Pause pause = {
        .kind = kind,
        .title = title,
        .cause = cause,
        .number = number,
        .workers = 1,
        .has_marked = kind == PAUSE_FULL,
        .start = now,
        .phase_start = now,
        .before = heap_usage(),
    };
    heap_log_pause_start(&pause);
    return pause;
}

Pause pause_begin(PauseKind kind, CollectionCause cause) {
    return pause_begin_as(kind, cause, kind == PAUSE_FULL ? "Full" : "Young", next_collection_number());
}

void pause_end_phase(Pause *pause, const char *name) {
    int64_t now = os_monotonic_nanoseconds();
    heap_log_phase(pause, name, now - pause->phase_start);
    pause->phase_start = now;
}

CollectionTimes pause_times(const Pause *pause) {
    return (CollectionTimes){.pause = os_monotonic_nanoseconds() - pause->start,
                             .running = pause->start - last_resumption,
                             .stopping = (int64_t)(safepoint_statistics.stopping_nanoseconds - stopping_at_resumption)};
}

// Minor collections between the full ones are no sign of progress; only the time that the program gets is.
static void judge_progress(const Pause *pause, const HeapUsage *after) {
    static int64_t running_since_full;
    CollectionTimes times = pause_times(pause);
    running_since_full += times.running;
    if (pause->kind != PAUSE_FULL) return;
    bool is_futile = after->available < options.max_heap_size / 100 * FUTILE_PERCENT &&
                     running_since_full < times.pause / 100 * FUTILE_PERCENT;
    futile_fulls = is_futile ? futile_fulls + 1 : 0;
    running_since_full = 0;
}

bool pauses_are_thrashing(void) { return options.use_gc_overhead_limit && futile_fulls >= FUTILE_FULLS_TO_GIVE_UP; }
void pauses_forget_thrashing(void) { futile_fulls = 0; }

static int64_t account_for(const Pause *pause, const HeapUsage *after) {
    int64_t now = os_monotonic_nanoseconds();
    PauseTotals *totals = &pause_totals[pause->kind];
    totals->count++;
    totals->nanoseconds += now - pause->start;
    totals->last_end = now;
    pools_record_pause(pause, after);
    heap_log_pause(pause, after, now - pause->start);
    return now;
}

static void unload_dead_loaders(void) {
    Loader *loader = first_loader();
    while (loader && loader_survives(loader)) loader = loader->next;
    if (!loader) return;
    if (heap_hooks.unload_dead_loaders)
        heap_hooks.unload_dead_loaders();
    else
        free_dead_loaders();
}

void pause_end(const Pause *pause) {
    if (pause->has_marked) unload_dead_loaders();
    HeapUsage after = heap_usage();
    judge_progress(pause, &after);
    last_resumption = account_for(pause, &after);
    stopping_at_resumption = safepoint_statistics.stopping_nanoseconds;
    if (pause_watcher) pause_watcher(pause, &after, false);
    if (heap_hooks.after_collection) heap_hooks.after_collection(pause->has_marked);
    TELL_AGENTS(collection, true);
    references_end((last_resumption - heap_birth) / NANOSECONDS_PER_MILLISECOND, after.available);
    if (options.verify_after_gc) heap_verify("after a collection");
    if (pause->kind == PAUSE_FULL && options.heap_dump_after_full_gc) dump_in_pause();
}

void pause_abandon(const Pause *pause) {
    HeapUsage after = heap_usage();
    account_for(pause, &after);
    if (pause_watcher) pause_watcher(pause, &after, true);
    TELL_AGENTS(collection, true);
    last_was_abandoned = true;
}
