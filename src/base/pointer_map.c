#include "base/pointer_map.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/probing.h"

// The key's entry, or the free one where it belongs.
static PointerMapEntry *find(const PointerMap *map, const void *key) {
    for (uint32_t index = (uint32_t)hash_pointer(key);; index++) {
        PointerMapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (entry->key == key || !entry->key) return entry;
    }
}

static void grow(PointerMap *map) {
    PointerMap old = *map;
    map->capacity = probing_larger_capacity(old.capacity);
    map->entries = checked_calloc(map->capacity, sizeof(PointerMapEntry));
    POINTER_MAP_FOR_EACH(&old, entry) { *find(map, entry->key) = *entry; }
    free_with_pages(old.entries);
}

void *pointer_map_get(const PointerMap *map, const void *key) { return map->count ? find(map, key)->value : NULL; }

void *pointer_map_put(PointerMap *map, const void *key, void *value) {
    ASSERT(key);
    if (probing_is_full(map->count, map->capacity)) grow(map);
    PointerMapEntry *entry = find(map, key);
    void *previous = entry->value;
    if (!entry->key) map->count++;
    *entry = (PointerMapEntry){key, value};
    return previous;
}

// After a removal, an entry at `index` must move back if the gap lies on its way from its home position.
static bool passes_gap(uint32_t hash, uint32_t index, uint32_t gap, uint32_t mask) {
    return ((index - hash) & mask) >= ((index - gap) & mask);
}

void *pointer_map_remove(PointerMap *map, const void *key) {
    if (!map->count) return NULL;
    PointerMapEntry *entries = map->entries, *entry = find(map, key);
    if (!entry->key) return NULL;
    void *previous = entry->value;
    uint32_t mask = map->capacity - 1, gap = (uint32_t)(entry - entries);
    for (uint32_t index = (gap + 1) & mask; entries[index].key; index = (index + 1) & mask) {
        if (!passes_gap((uint32_t)hash_pointer(entries[index].key), index, gap, mask)) continue;
        entries[gap] = entries[index];
        gap = index;
    }
    entries[gap] = (PointerMapEntry){0};
    map->count--;
    return previous;
}

void pointer_map_free(PointerMap *map) {
    free_with_pages(map->entries);
    *map = (PointerMap){0};
}

PointerMapEntry *pointer_map_next(const PointerMap *map, const PointerMapEntry *entry) {
    for (size_t index = entry ? (size_t)(entry - map->entries) + 1 : 0; index < map->capacity; index++)
        if (map->entries[index].key) return &map->entries[index];
    return NULL;
}
