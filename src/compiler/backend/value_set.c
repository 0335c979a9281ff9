#include "compiler/backend/value_set.h"

bool value_set_take(Arena *arena, ValueSet *set, Bitset *from) {
    uint32_t word_count = (uint32_t)bitset_word_count(from->size), count = 0;
    for (uint32_t index = 0; index < word_count; index++) count += from->words[index] != 0;
    bool has_changed = count != set->count;
    if (count > set->capacity) set->words = ARENA_ARRAY(arena, ValueWord, set->capacity = count);
    set->count = count;
    for (uint32_t index = 0, next = 0; next < count; index++) {
        if (!from->words[index]) continue;
        has_changed |= set->words[next].bits != from->words[index] || set->words[next].index != index;
        set->words[next++] = (ValueWord){from->words[index], index};
        from->words[index] = 0;
    }
    return has_changed;
}
