// value_set.h: a set of the numbers of values, as it is kept for each block.
//
// Only the words that have a bit set are stored. Few values are live at any one place, so the sets of all blocks
// together grow with the size of the method, and not with its square.
#pragma once

#include "base/bitset.h"

typedef struct {
    uint64_t bits;
    uint32_t index;  // In a Bitset's words.
} ValueWord;

// A zeroed one is empty.
typedef struct {
    ValueWord *words;  // By ascending index.
    uint32_t count, capacity;
} ValueSet;

#define FOR_EACH_VALUE_WORD(set, word) \
    for (const ValueWord *word = (set)->words; word != (set)->words + (set)->count; word++)

// Visits the members of one word that are also in `mask`.
#define FOR_EACH_NUMBER_IN(word, mask, number)                                                  \
    for (uint64_t number##_rest = (word)->bits & (mask), number;                                \
         number##_rest && (number = (word)->index * 64 + __builtin_ctzll(number##_rest), true); \
         number##_rest &= number##_rest - 1)

// `break` does not end it.
#define FOR_EACH_NUMBER(set, number) \
    FOR_EACH_VALUE_WORD(set, number##_word) FOR_EACH_NUMBER_IN(number##_word, UINT64_MAX, number)

static inline bool value_set_contains(const ValueSet *set, uint32_t number) {
    FOR_EACH_VALUE_WORD(set, word) {
        if (word->index == number / 64) return word->bits >> number % 64 & 1;
    }
    return false;
}

static inline void value_set_add_to(const ValueSet *set, Bitset *to) {
    FOR_EACH_VALUE_WORD(set, word) to->words[word->index] |= word->bits;
}

// Gives `set` the members of `from`, and empties that. Returns whether `set` has changed.
bool value_set_take(Arena *arena, ValueSet *set, Bitset *from);
