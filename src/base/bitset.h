// bitset.h: sets of small integers, of a size fixed at creation.
//
// Invariant: bits at and above `size` are clear.
#pragma once

#include "base/arena.h"

typedef struct {
    uint64_t *words;
    uint32_t size;  // In bits.
} Bitset;

static inline size_t bitset_word_count(uint32_t size) { return ((size_t)size + 63) / 64; }

static inline Bitset bitset_new(Arena *arena, uint32_t size) {
    return (Bitset){ARENA_ARRAY(arena, uint64_t, bitset_word_count(size)), size};
}

static inline bool bitset_contains(const Bitset *set, uint32_t bit) {
    ASSERT(bit < set->size);
    return set->words[bit / 64] >> bit % 64 & 1;
}

// Returns whether the bit is new.
static inline bool bitset_add(Bitset *set, uint32_t bit) {
    bool is_new = !bitset_contains(set, bit);
    set->words[bit / 64] |= UINT64_C(1) << bit % 64;
    return is_new;
}

static inline void bitset_remove(Bitset *set, uint32_t bit) {
    ASSERT(bit < set->size);
    set->words[bit / 64] &= ~(UINT64_C(1) << bit % 64);
}

// The lowest member that is at least `from`, or `size` if there is none.
static inline uint32_t bitset_next(const Bitset *set, uint32_t from) {
    while (from < set->size) {
        uint64_t rest = set->words[from / 64] >> from % 64;
        if (rest) return from + (uint32_t)__builtin_ctzll(rest);
        from = (from | 63) + 1;
    }
    return set->size;
}

#define BITSET_FOR_EACH(set, bit) \
    for (uint32_t bit = bitset_next(set, 0); bit < (set)->size; bit = bitset_next(set, bit + 1))

static inline void bitset_clear(Bitset *set) { memset(set->words, 0, bitset_word_count(set->size) * sizeof(uint64_t)); }
