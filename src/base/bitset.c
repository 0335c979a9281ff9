#include "base/bitset.h"

#define FOR_EACH_WORD(set, word) for (size_t word = 0, end = bitset_word_count((set)->size); word < end; word++)

static size_t byte_count(const Bitset *set) { return bitset_word_count(set->size) * sizeof(uint64_t); }

void bitset_clear(Bitset *set) { memset(set->words, 0, byte_count(set)); }

void bitset_fill(Bitset *set) {
    memset(set->words, 0xFF, byte_count(set));
    if (set->size % 64) set->words[set->size / 64] >>= 64 - set->size % 64;
}

Bitset bitset_clone(Arena *arena, const Bitset *set) {
    return (Bitset){arena_copy(arena, set->words, byte_count(set)), set->size};
}

bool bitset_union(Bitset *to, const Bitset *other) {
    ASSERT(to->size == other->size);
    uint64_t changed = 0;
    FOR_EACH_WORD(to, word) {
        changed |= other->words[word] & ~to->words[word];
        to->words[word] |= other->words[word];
    }
    return changed;
}

bool bitset_intersect(Bitset *to, const Bitset *other) {
    ASSERT(to->size == other->size);
    uint64_t changed = 0;
    FOR_EACH_WORD(to, word) {
        changed |= to->words[word] & ~other->words[word];
        to->words[word] &= other->words[word];
    }
    return changed;
}

bool bitset_subtract(Bitset *to, const Bitset *other) {
    ASSERT(to->size == other->size);
    uint64_t changed = 0;
    FOR_EACH_WORD(to, word) {
        changed |= to->words[word] & other->words[word];
        to->words[word] &= ~other->words[word];
    }
    return changed;
}

bool bitset_equals(const Bitset *left, const Bitset *right) {
    ASSERT(left->size == right->size);
    return memcmp(left->words, right->words, byte_count(left)) == 0;
}

bool bitset_is_empty(const Bitset *set) { return bitset_next(set, 0) == set->size; }

uint32_t bitset_count(const Bitset *set) {
    uint32_t count = 0;
    FOR_EACH_WORD(set, word) count += (uint32_t)__builtin_popcountll(set->words[word]);
    return count;
}
