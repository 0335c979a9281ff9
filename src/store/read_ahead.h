// read_ahead.h: reads records on another processor, just before a run needs them.
//
// A warm run reads ten thousand records, in nearly the order in which the run before it did, and the system calls take
// a fifteenth of its time. So each run notes its order, and a thread of the next one follows that, through a small
// ring.
//
// Invariants:
//  - Nobody waits for the thread. A record that is not in the ring is read as usual.
//  - The thread starts only in a run that reads many records, and ends soon after the run stops reading.
#pragma once

#include "store/pack.h"
#include "store/store.h"

// The packs last as long as the process.
void read_ahead_prepare(const Pack *const packs[STORE_LAYER_COUNT]);

// Notes that the record is needed now. Returns true if it could fill in the checked bytes.
bool read_ahead_take(const Pack *pack, const PackEntry *entry, void *destination);

// This run's order, if it is worth keeping as the STORE_READING_ORDER record with key 0; else NULL.
const void *read_ahead_order(bool has_other_additions, size_t *size);
