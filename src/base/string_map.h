// string_map.h: a hash table from C strings to pointers.
//
// Invariants:
//  - A zeroed StringMap is empty and ready.
//  - Keys are not copied: the one that creates an entry must outlive it.
//  - NULL as a value reads as absence.
//  - A map has no lock; any number of threads may read one that none changes.
#pragma once

#include "base/common.h"

typedef struct {
    const char *key;  // NULL in a free entry.
    void *value;
    uint32_t hash, length;
} StringMapEntry;

typedef struct {
    StringMapEntry *entries;
    uint32_t count, capacity;
} StringMap;

void *string_map_get(const StringMap *map, const char *key);
// The key is the first `length` characters, and needs no terminator.
void *string_map_get_n(const StringMap *map, const char *key, size_t length);
// Returns the value that the key had before.
void *string_map_put(StringMap *map, const char *key, void *value);
// Makes room for this many entries in all.
void string_map_reserve(StringMap *map, uint32_t count);
void string_map_free(StringMap *map);

// The first used entry after `entry` (NULL to begin), or NULL.
StringMapEntry *string_map_next(const StringMap *map, const StringMapEntry *entry);

// The body must add no keys.
#define STRING_MAP_FOR_EACH(map, entry) \
    for (StringMapEntry *entry = string_map_next(map, NULL); entry; entry = string_map_next(map, entry))
