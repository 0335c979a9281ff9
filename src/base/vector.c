#include "base/vector.h"

void *vector_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size, Arena *arena) {
    size_t old_capacity = *capacity, new_capacity = MAXIMUM(needed, old_capacity ? old_capacity * 2 : 4);
    CHECK(new_capacity <= UINT32_MAX);
    *capacity = (uint32_t)new_capacity;
    if (!arena) return checked_realloc(items, new_capacity * item_size);
    void *larger = arena_allocate(arena, new_capacity * item_size);
    return items ? memcpy(larger, items, old_capacity * item_size) : larger;
}
