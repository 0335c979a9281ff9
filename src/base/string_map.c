#include "base/string_map.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/probing.h"

static StringMapEntry entry_for(const char *key, size_t length) {
    return (StringMapEntry){.key = key, .hash = (uint32_t)hash_bytes(key, length), .length = (uint32_t)length};
}

// The entry with the same key, or the free one where it belongs.
static StringMapEntry *find(const StringMap *map, StringMapEntry wanted) {
    for (uint32_t index = wanted.hash;; index++) {
        StringMapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key) return entry;
        if (entry->hash == wanted.hash && entry->length == wanted.length &&
            memcmp(entry->key, wanted.key, wanted.length) == 0)
            return entry;
    }
}

void string_map_reserve(StringMap *map, uint32_t count) {
    StringMap old = *map;
    while (probing_is_full(count, map->capacity)) map->capacity = probing_larger_capacity(map->capacity);
    if (map->capacity == old.capacity) return;
    map->entries = checked_calloc(map->capacity, sizeof(StringMapEntry));
    STRING_MAP_FOR_EACH(&old, entry) { *find(map, *entry) = *entry; }
    free_with_pages(old.entries);
}

void *string_map_get(const StringMap *map, const char *key) { return string_map_get_n(map, key, strlen(key)); }

void *string_map_get_n(const StringMap *map, const char *key, size_t length) {
    return map->count ? find(map, entry_for(key, length))->value : NULL;
}

void *string_map_put(StringMap *map, const char *key, void *value) {
    if (probing_is_full(map->count, map->capacity)) string_map_reserve(map, map->count);
    StringMapEntry added = entry_for(key, strlen(key));
    StringMapEntry *entry = find(map, added);
    if (!entry->key) {
        *entry = added;
        map->count++;
    }
    void *previous = entry->value;
    entry->value = value;
    return previous;
}

void string_map_free(StringMap *map) {
    free_with_pages(map->entries);
    *map = (StringMap){0};
}

StringMapEntry *string_map_next(const StringMap *map, const StringMapEntry *entry) {
    for (size_t index = entry ? (size_t)(entry - map->entries) + 1 : 0; index < map->capacity; index++)
        if (map->entries[index].key) return &map->entries[index];
    return NULL;
}
