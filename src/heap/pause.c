#include "heap/pause.h"

#include "base/log.h"
#include "base/options.h"
#include "heap/heap_log.h"
#include "heap/pools.h"
#include "heap/references.h"
#include "heap/verify.h"
#include "os/clock.h"

PauseTotals pause_totals[PAUSE_KIND_COUNT];

static int64_t heap_birth, last_resumption;
static bool last_was_abandoned;

static Usage space_usage(const Space *space) { return (Usage){space_used(space), space_capacity(space)}; }

HeapUsage heap_usage(void) {
    return (HeapUsage){
        .young = {young_used(), young_capacity()},
        .eden = space_usage(eden_space()),
        .from = space_usage(generations.from),
        .old = space_usage(old_space()),
        .metaspace_used = metaspace_used(),
    };
}

void pauses_initialize(void) {
    heap_birth = last_resumption = os_monotonic_nanoseconds();
    for (int kind = 0; kind < PAUSE_KIND_COUNT; kind++) pause_totals[kind].last_end = heap_birth;
}

Pause pause_begin(PauseKind kind, CollectionCause cause) {
    if (options.verify_before_gc && !last_was_abandoned) heap_verify("before a collection");
    last_was_abandoned = false;
    int64_t now = os_monotonic_nanoseconds();
    return (Pause){
        .kind = kind,
        .cause = cause,
        .number = (uint32_t)(pause_totals[PAUSE_YOUNG].count + pause_totals[PAUSE_FULL].count),
        .start = now,
        .phase_start = now,
        .before = heap_usage(),
    };
}

void pause_end_phase(Pause *pause, const char *name) {
    int64_t now = os_monotonic_nanoseconds();
    heap_log_phase(pause, name, now - pause->phase_start);
    pause->phase_start = now;
}

CollectionTimes pause_times(const Pause *pause) {
    return (CollectionTimes){.pause = os_monotonic_nanoseconds() - pause->start,
                             .running = pause->start - last_resumption};
}

static int64_t account_for(const Pause *pause) {
    int64_t now = os_monotonic_nanoseconds();
    PauseTotals *totals = &pause_totals[pause->kind];
    totals->count++;
    totals->nanoseconds += now - pause->start;
    totals->last_end = now;
    pools_record_pause(pause);
    heap_log_pause(pause, now - pause->start);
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
    if (pause->kind == PAUSE_FULL) unload_dead_loaders();
    if (heap_hooks.after_collection) heap_hooks.after_collection(pause->kind == PAUSE_FULL);
    last_resumption = account_for(pause);
    references_end((last_resumption - heap_birth) / NANOSECONDS_PER_MILLISECOND, options.max_heap_size - heap_used());
    if (options.verify_after_gc) heap_verify("after a collection");
}

void pause_abandon(const Pause *pause, const char *reason) {
    LOG(LOG_GC_PHASES, "GC(%u) %s", pause->number, reason);
    account_for(pause);
    last_was_abandoned = true;
}
