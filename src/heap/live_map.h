// live_map.h: a bit for each word of the heap that a live object covers.
//
// Counting the bits below an object gives the address to which sliding takes it, so compaction needs no room in
// headers. The heap is divided into chunks, which are what workers share out, and an object belongs to the chunk in
// which it starts: its bits stop at the chunk's end, and the chunk remembers that it overhangs. So marking a large
// object is quick, and the first bit of a chunk is the start of an object.
#pragma once

#include "model/object.h"

enum { LIVE_BLOCK_WORDS = 64, LIVE_BLOCK_SIZE = LIVE_BLOCK_WORDS * OBJECT_ALIGNMENT };
enum { LIVE_CHUNK_BLOCKS = 64, LIVE_CHUNK_SIZE = LIVE_CHUNK_BLOCKS * LIVE_BLOCK_SIZE };

// Both are side tables. A clear map takes no memory.
typedef struct LiveMap {
    uint64_t *blocks;
    Object **overhangs;  // For each chunk, the object that reaches past its end, if any.
} LiveMap;

// The map of the full collections and the verifier, which is clear between their uses.
extern LiveMap pause_map;

// Readies a zeroed map, or one that has been cleared, to cover the whole heap.
void live_map_open(LiveMap *map);
void live_map_clear(LiveMap *map);

// Faults in the map of a range that is mostly live, which is cheaper at once than page by page.
void live_map_populate(const LiveMap *map, const char *start, const char *end);

// Zeroed address space for a table with an entry for each `granule` up to the end of the heap. So an address needs
// only a shift, and null has an entry too.
void *side_table_allocate(size_t granule, size_t entry_size);
void side_table_discard(void *table, size_t granule, size_t entry_size);

static ALWAYS_INLINE size_t live_block_index(const void *address) { return (uintptr_t)address / LIVE_BLOCK_SIZE; }
static ALWAYS_INLINE size_t live_chunk_index(const void *address) { return (uintptr_t)address / LIVE_CHUNK_SIZE; }

static ALWAYS_INLINE size_t live_bit_index(const void *address) {
    return (uintptr_t)address / OBJECT_ALIGNMENT % LIVE_BLOCK_WORDS;
}

static ALWAYS_INLINE bool live_map_test(const LiveMap *map, const void *address) {
    return LOAD_RELAXED(&map->blocks[live_block_index(address)]) >> live_bit_index(address) & 1;
}

void live_map_mark_rest(LiveMap map, Object *object, size_t size);

// Returns false if the object was marked already. With `is_shared`, any number of workers may mark at once.
static ALWAYS_INLINE bool live_map_mark(const LiveMap *map, bool is_shared, Object *object, size_t size) {
    uint64_t *block = &map->blocks[live_block_index(object)], found = LOAD_RELAXED(block);
    size_t first = live_bit_index(object), words = size / OBJECT_ALIGNMENT;
    uint64_t bits = UINT64_MAX >> (LIVE_BLOCK_WORDS - MINIMUM(words, LIVE_BLOCK_WORDS)) << first;
    do {
        if (found & bits) return false;
    } while (is_shared && UNLIKELY(!COMPARE_AND_SET(block, &found, found | bits)));
    if (!is_shared) STORE_RELAXED(block, found | bits);
    if (UNLIKELY(first + words > LIVE_BLOCK_WORDS)) live_map_mark_rest(*map, object, size);
    return true;
}

// The live bytes of a range, give or take a block at either end. No object straddles `base`, which is not above it.
size_t live_map_count(const LiveMap *map, const char *base, const char *start, const char *end);

// The first word in [address, end) whose bit is set, or clear, as asked; or `end`. From the end of an object, the first
// that is set is the start of the next live one.
static ALWAYS_INLINE char *live_map_find(const LiveMap *map, char *address, char *end, bool live) {
    while (address < end) {
        uint64_t bits = LOAD_RELAXED(&map->blocks[live_block_index(address)]);
        bits = (live ? bits : ~bits) >> live_bit_index(address);
        if (bits) return MINIMUM(address + __builtin_ctzll(bits) * OBJECT_ALIGNMENT, end);
        address = (char *)align_down((uintptr_t)address + LIVE_BLOCK_SIZE, LIVE_BLOCK_SIZE);
    }
    return end;
}
