// generations.h: where the spaces lie.
//
//     | old                     | eden        | survivor | survivor |
//
// Invariants:
//  - The old generation is lowest. So one comparison tells whether a reference is young (null is not), and sliding
//    everything down fills the old generation first.
//  - Between collections `to` is empty, unless a full collection found no other room for the live objects.
//  - Between collections, every reference from the old generation to the young one lies on a dirty card.
#pragma once

#include "heap/layout.h"
#include "heap/space.h"

enum { SPACE_OLD, SPACE_EDEN, SPACE_SURVIVOR_0, SPACE_SURVIVOR_1, SPACE_COUNT };

typedef struct Generations {
    Space spaces[SPACE_COUNT];  // In address order.
    Space *from, *to;
    size_t old_reservation;  // The old generation's end may lie short of this.
} Generations;

extern Generations generations;

#define FOR_EACH_SPACE(space) for (Space *space = generations.spaces; space < generations.spaces + SPACE_COUNT; space++)

static inline Space *old_space(void) { return &generations.spaces[SPACE_OLD]; }
static inline Space *eden_space(void) { return &generations.spaces[SPACE_EDEN]; }
static inline bool is_young(const void *address) { return (const char *)address >= heap_layout.young_start; }

// Reserves spaces of these maximum sizes. Returns NULL, or why that cannot be done.
const char *generations_initialize(size_t old_size, size_t eden_size, size_t survivor_size);

void generations_swap_survivors(void);

size_t young_used(void);
