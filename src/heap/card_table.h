// card_table.h: the collector's side of the cards that heap/barrier.h marks, and the way from a card to its objects.
//
// Cards and their summary share one biased table. The summary of address a is at index a >> GROUP_SHIFT, which lies
// below the index of every card as long as the heap does not start too low.
//
// Invariants:
//  - A dirty card's group is dirty in the summary.
//  - For each card of the old generation, the start table gives an object that starts on it, or none. The later the
//    object and the fewer the cards that have none, the shorter the walk to the objects of a dirty card.
#pragma once

#include "heap/access.h"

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

// Takes the lowest adjacent cards out of a group's set, which is not empty, and gives their memory as [*start, *end).
static ALWAYS_INLINE void card_set_take_run(CardSet *cards, char *group, char **start, char **end) {
    CardSet later = *cards & (*cards + (*cards & -*cards));
    *start = group + __builtin_ctzll(*cards) * CARD_SIZE;
    *end = group + GROUP_SIZE - __builtin_clzll(*cards ^ later) * CARD_SIZE;
    *cards = later;
}

// Those of a group's cards that may hold a reference into [lowest, highest), or reach past `top`. It takes every word
// for a reference, which vectorizes and needs no object boundaries, and so dismisses most of the cards that a store of
// an old object has dirtied.
static ALWAYS_INLINE CardSet cards_referring_into(const char *group, CardSet cards, const char *top, const char *lowest,
                                                  const char *highest) {
    uint32_t first = reference_encode((const Object *)lowest), span = reference_encode((const Object *)highest) - first;
    for (CardSet rest = references_are_narrow() ? cards : 0; rest; rest &= rest - 1) {
        const char *card = group + __builtin_ctzll(rest) * CARD_SIZE;
        if (card + CARD_SIZE > top) break;
        uint32_t found = 0;
        for (size_t index = 0; index < CARD_SIZE / sizeof(uint32_t); index++)
            found |= ((const uint32_t *)card)[index] - first < span;
        if (!found) cards &= ~(rest & -rest);
    }
    return cards;
}

// Cleans every card of the groups that [start, end) touches.
void card_table_clean(char *start, char *end);

// Biased like the card table. An entry is 0, or 1 + an object's offset in the card in words.
extern uint8_t *object_starts;

// Being one store without a branch, it costs promotion next to nothing.
static ALWAYS_INLINE void object_start_record(const void *object) {
    uintptr_t address = (uintptr_t)object;
    STORE_RELAXED(&object_starts[address >> CARD_SHIFT], (uint8_t)(address % CARD_SIZE / OBJECT_ALIGNMENT + 1));
}

// Forgets the objects of every card that [start, end) touches.
void object_starts_forget(const char *start, const char *end);

// The last recorded object that starts before `card`.
// `known` is an object that starts no later than the card; the search stops there.
Object *object_start_before(const char *card, Object *known);
