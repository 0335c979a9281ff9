// beacon.h: how the collector's threads wait for each other. The waits are mostly far shorter than a sleep in the
// kernel takes, so they spin first; but a processor may have several such threads, so they do not spin for long.
//
// A waiter reads the beacon, tests what it waits for, and only then awaits; whoever changes that flashes afterwards.
#pragma once

#include "base/common.h"

#define CACHE_LINE_ALIGNED __attribute__((aligned(64)))

// A zeroed one is ready.
typedef struct CACHE_LINE_ALIGNED Beacon {
    uint32_t flashes;  // A futex word.
    uint32_t sleepers;
} Beacon;

static inline uint32_t beacon_read(const Beacon *beacon) { return __atomic_load_n(&beacon->flashes, __ATOMIC_SEQ_CST); }

// Returns once the beacon has flashed since it read `seen`.
void beacon_await(Beacon *beacon, uint32_t seen);

// Releases all who spin, and at most so many who sleep.
void beacon_flash(Beacon *beacon, uint32_t most_woken);
static inline void beacon_flash_all(Beacon *beacon) { beacon_flash(beacon, UINT32_MAX); }
