#include "heap/pools.h"

#include "base/options.h"
#include "code/code_cache.h"
#include "heap/collector.h"
#include "model/metaspace.h"

PauseRecord last_pauses[PAUSE_KIND_COUNT];
uint32_t recorded_pause_count;
void (*pause_listener)(PauseKind kind, const PauseRecord *record);

static Mutex peak_lock;
static PoolUsage peaks[POOL_COUNT], after_collection[POOL_COUNT];
static size_t initial_sizes[POOL_COUNT];  // Of the heap's pools: as first measured, at latest before the first pause.

const char *pool_name(Pool pool) {
    return (const char *[]){"CodeCache", "Metaspace", collector->eden_pool, collector->survivor_pool,
                            collector->old_pool}[pool];
}

const char *manager_name(Manager manager) {
    return (const char *[]){"CodeCacheManager", "Metaspace Manager", collector->young_manager,
                            collector->full_manager}[manager];
}

bool manager_has_pool(Manager manager, Pool pool) {
    switch (manager) {
    case MANAGER_CODE: return pool == POOL_CODE;
    case MANAGER_METASPACE: return pool == POOL_METASPACE;
    case MANAGER_YOUNG: return pool == POOL_EDEN || pool == POOL_SURVIVOR;
    default: return pool_is_in_heap(pool);
    }
}

// The figures are read one by one while other threads allocate, so they may need bringing into order.
static PoolUsage make_usage(int64_t initial, size_t used, size_t committed, int64_t maximum) {
    PoolUsage usage = {initial, (int64_t)used, (int64_t)MAXIMUM(used, committed), maximum};
    if (maximum != SIZE_UNDEFINED) usage.maximum = MAXIMUM(maximum, usage.committed);
    return usage;
}

static PoolUsage usage_within(const HeapUsage *heap, Pool pool) {
    if (pool == POOL_CODE) {
        CodeCacheUsage code = code_cache_usage();
        return make_usage(0, code.used, code.committed, (int64_t)code.capacity);
    }
    if (pool == POOL_METASPACE) {
        int64_t maximum = OPTION_IS_GIVEN(max_metaspace_size) ? (int64_t)options.max_metaspace_size : SIZE_UNDEFINED;
        return make_usage(0, heap->metaspace_used, metaspace_committed(), maximum);
    }
    Usage usage = pool == POOL_EDEN ? heap->eden : pool == POOL_OLD ? heap->old : heap->from;
    size_t initial = 0;
    if (COMPARE_AND_SET(&initial_sizes[pool], &initial, usage.capacity)) initial = usage.capacity;
    return make_usage((int64_t)initial, usage.used, usage.capacity,
                      usage.maximum ? (int64_t)usage.maximum : SIZE_UNDEFINED);
}

PoolUsage pool_usage(Pool pool) {
    HeapUsage heap = heap_usage();
    return usage_within(&heap, pool);
}

static PoolUsage raise_peak(Pool pool, PoolUsage usage) {
    MUTEX_SCOPE(&peak_lock);
    PoolUsage peak = peaks[pool];
    return peaks[pool] = make_usage(usage.initial, (size_t)MAXIMUM(usage.used, peak.used),
                                    (size_t)MAXIMUM(usage.committed, peak.committed), usage.maximum);
}

// Only a collection lowers the usage, so the peak is either now or was seen as one began.
PoolUsage pool_peak_usage(Pool pool) { return raise_peak(pool, pool_usage(pool)); }

void pool_reset_peak_usage(Pool pool) {
    MUTEX_SCOPE(&peak_lock);
    peaks[pool] = (PoolUsage){0};
}

PoolUsage pool_usage_after_collection(Pool pool) { return after_collection[pool]; }

void pools_note_old_collected(void) { after_collection[POOL_OLD] = pool_usage(POOL_OLD); }

static uint64_t cycle_count;

uint64_t pause_count(PauseKind kind) { return pause_totals[kind].count - (kind == PAUSE_FULL ? cycle_count : 0); }

void pools_record_cycle(const Pause *first) {
    cycle_count++;
    Pause whole = *first;
    whole.kind = PAUSE_FULL;
    pause_totals[PAUSE_FULL].count++;
    pause_totals[PAUSE_FULL].last_end = os_monotonic_nanoseconds();
    HeapUsage after = heap_usage();
    pools_record_pause(&whole, &after);
}

void pools_record_pause(const Pause *pause, const HeapUsage *after) {
    PauseRecord *record = &last_pauses[pause->kind];
    record->number = pause_totals[pause->kind].count;
    record->start = pause->start;
    record->end = pause_totals[pause->kind].last_end;
    record->cause = pause->cause;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        record->before[pool] = usage_within(&pause->before, pool);
        record->after[pool] = usage_within(after, pool);
        raise_peak(pool, record->before[pool]);
        if (pause->kind == PAUSE_FULL || (pause->kind == PAUSE_YOUNG && manager_has_pool(MANAGER_YOUNG, pool)))
            after_collection[pool] = record->after[pool];
    }
    if (pause_listener) pause_listener(pause->kind, record);
    __atomic_add_fetch(&recorded_pause_count, 1, __ATOMIC_RELEASE);
    os_futex_wake_all(&recorded_pause_count);
}
