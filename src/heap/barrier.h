// barrier.h: the write barrier and the allocation fast path, described as data for the compiler to inline.
//
// After a reference is stored at `slot`, every collector needs the same card mark:
//
//     card = slot >> CARD_SHIFT
//     if (card_table[card] == CARD_CLEAN) {                // Rare: young cards are never cleaned.
//         card_table[card] = CARD_DIRTY
//         card_table[card >> SUMMARY_SHIFT] = CARD_DIRTY   // The summary is the card table's own card table.
//     }
//
// Testing first keeps the table's cache lines shared among threads, and makes the summary free on the common path.
//
// Invariants:
//  - The mark is precise: `slot` is the address of the field or element, not of its object.
//  - No safepoint lies between a store and its mark.
//  - The mark may be left out when null is stored, and when no safepoint lies between the holder's allocation (by
//    either path) and the store.
//
// A collector that marks a snapshot of the heap while the program runs must also hear of each reference that is
// overwritten, and of each that is read from a weak place:
//
//     if (thread->snapshot.entry && reference) log it
//
// No safepoint lies between the access and this. It too may be left out for a holder that is new.
//
// An object of `size` bytes, a multiple of 8, is allocated by
//
//     object = thread->tlab_top
//     if (object + size > thread->tlab_end) call the runtime
//     thread->tlab_top = object + size
//
// The memory is already zero, so only the class word, and an array's length, remain to be written.
#pragma once

#include "model/object.h"

enum { CARD_SHIFT = 9, CARD_SIZE = 1 << CARD_SHIFT, SUMMARY_SHIFT = 6 };
enum { CARD_CLEAN = 0, CARD_DIRTY = 1 };

typedef struct {
    // Also in every Thread. With narrow references the whole table lies below 2 GB, so that this can be a displacement.
    uint8_t *card_table;

    bool keeps_snapshot;  // Whether the collector needs the snapshot barrier at all. Fixed by heap_initialize.
    bool is_logging;      // Whether it needs it now. Changes only while the world is stopped.
} Barrier;

extern Barrier heap_barrier;

// A leaf function, which ignores null. Only while `is_logging`.
void snapshot_log(Object *object);

static ALWAYS_INLINE void card_mark(const void *slot) {
    uint8_t *table = heap_barrier.card_table;
    uintptr_t card = (uintptr_t)slot >> CARD_SHIFT;
    if (LIKELY(LOAD_RELAXED(&table[card]) != CARD_CLEAN)) return;
    STORE_RELAXED(&table[card], CARD_DIRTY);
    STORE_RELAXED(&table[card >> SUMMARY_SHIFT], CARD_DIRTY);
}

// Marks every card that [start, start + size) touches.
void card_mark_range(const void *start, size_t size);
