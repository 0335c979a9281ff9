// pools.h: the VM's memory as java.lang.management divides it: pools, and the managers that look after them.
//
// The records change only during a pause, so a RUNNING thread reads them whole.
#pragma once

#include "heap/pause.h"

typedef enum Pool { POOL_CODE, POOL_METASPACE, POOL_EDEN, POOL_SURVIVOR, POOL_OLD, POOL_COUNT } Pool;
typedef enum Manager { MANAGER_CODE, MANAGER_METASPACE, MANAGER_YOUNG, MANAGER_FULL, MANAGER_COUNT } Manager;

static inline bool pool_is_in_heap(Pool pool) { return pool >= POOL_EDEN; }
static inline bool manager_is_collector(Manager manager) { return manager >= MANAGER_YOUNG; }
static inline PauseKind manager_pause_kind(Manager manager) {
    return manager == MANAGER_FULL ? PAUSE_FULL : PAUSE_YOUNG;
}

const char *pool_name(Pool pool);
const char *manager_name(Manager manager);
bool manager_has_pool(Manager manager, Pool pool);

enum { SIZE_UNDEFINED = -1 };

// In bytes. used <= committed <= maximum, unless that is undefined.
typedef struct PoolUsage {
    int64_t initial, used, committed, maximum;
} PoolUsage;

PoolUsage pool_usage(Pool pool);
PoolUsage pool_peak_usage(Pool pool);
void pool_reset_peak_usage(Pool pool);
PoolUsage pool_usage_after_collection(Pool pool);  // After the last one that covered the pool.

typedef struct PauseRecord {
    uint64_t number;     // Among those of its kind, from 1; 0 if there has been none.
    int64_t start, end;  // By the monotonic clock.
    CollectionCause cause;
    PoolUsage before[POOL_COUNT], after[POOL_COUNT];
} PauseRecord;

extern PauseRecord last_pauses[PAUSE_KIND_COUNT];

// Called as a pause ends, once it is in pause_totals.
void pools_record_pause(const Pause *pause, const HeapUsage *after);

// For concurrent collectors, with the world stopped. The first says that the old pool holds what a collection has left.
// The second also counts the cycle that began with that pause as one of the full manager's collections.
void pools_note_old_collected(void);
void pools_record_cycle(const Pause *first);

// How many pauses of the kind there have been. Unlike pause_totals, this leaves those cycles out.
uint64_t pause_count(PauseKind kind);

// Optional: is shown each record as it is made, with the world stopped.
extern void (*pause_listener)(PauseKind kind, const PauseRecord *record);

// A futex word, which is woken as each pause is recorded.
extern uint32_t recorded_pause_count;
