// pointer_map.h: a hash table from addresses (or non-zero integers cast to them) to pointers.
//
// Invariants:
//  - A zeroed PointerMap is empty and ready.
//  - No key is NULL. NULL as a value reads as absence.
//  - A map has no lock; any number of threads may read one that none changes.
#pragma once

#include "base/common.h"

typedef struct {
    const void *key;  // NULL in a free entry.
    void *value;
} PointerMapEntry;

typedef struct {
    PointerMapEntry *entries;
    uint32_t count, capacity;
} PointerMap;

void *pointer_map_get(const PointerMap *map, const void *key);
// These return the value that the key had before.
void *pointer_map_put(PointerMap *map, const void *key, void *value);
void *pointer_map_remove(PointerMap *map, const void *key);
void pointer_map_free(PointerMap *map);

// The first used entry after `entry` (NULL to begin), or NULL.
PointerMapEntry *pointer_map_next(const PointerMap *map, const PointerMapEntry *entry);

// The body must neither add nor remove keys.
#define POINTER_MAP_FOR_EACH(map, entry) \
    for (PointerMapEntry *entry = pointer_map_next(map, NULL); entry; entry = pointer_map_next(map, entry))
