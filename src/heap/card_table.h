// card_table.h: the collector's side of the cards that heap/barrier.h marks, and the way from a card to its objects.
//
// Cards and their summary share one biased table. The summary of address a is at index a >> GROUP_SHIFT, which lies
// below the index of every card as long as the heap does not start too low.
//
// Invariants:
//  - A dirty card's group is dirty in the summary.
//  - For each card of the old generation, the start table gives the last object that starts on it, if any.
#pragma once

#include "heap/barrier.h"

// A group is the 64 cards of one summary byte, so a set of its cards is one word.
enum { GROUP_SHIFT = CARD_SHIFT + SUMMARY_SHIFT, GROUP_SIZE = 1 << GROUP_SHIFT };
typedef uint64_t CardSet;

uintptr_t card_table_lowest_start(size_t heap_size);
bool card_table_initialize(const char *heap_start, const char *heap_end);

bool card_is_dirty(const void *address);

// The address of the first dirty group in [group, end), or `end`. Both are aligned to groups.
char *card_table_next_dirty_group(char *group, char *end);

// Cleans a group, and returns the cards that were dirty.
CardSet card_table_take_group(const char *group);

// Cleans every card of the groups that [start, end) touches.
void card_table_clean(char *start, char *end);

// Biased like the card table. An entry is 0 if no object starts on the card, else 1 + the last one's offset in words.
extern uint8_t *object_starts;

// Objects must be recorded in address order. Being one store without a branch, it costs promotion next to nothing.
static ALWAYS_INLINE void object_start_record(const void *object) {
    uintptr_t address = (uintptr_t)object;
    object_starts[address >> CARD_SHIFT] = (uint8_t)(address % CARD_SIZE / OBJECT_ALIGNMENT + 1);
}

// Forgets the objects of every card that [start, end) touches.
void object_starts_forget(const char *start, const char *end);

// The last object that starts before `card`, which therefore covers it or ends where it begins.
// `known` is an object that starts no later than the card; the search stops there.
Object *object_start_before(const char *card, Object *known);
