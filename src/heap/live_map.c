#include "heap/live_map.h"

#include "heap/layout.h"
#include "model/library.h"
#include "os/virtual_memory.h"

LiveMap pause_map;

static size_t table_size(size_t granule, size_t entry_size) {
    return align_up((uintptr_t)heap_layout.end / granule * entry_size, OS_PAGE_SIZE);
}

void *side_table_allocate(size_t granule, size_t entry_size) {
    size_t size = table_size(granule, entry_size);
    void *table = os_allocate_pages(size);
    if (!table) FATAL("no address space for a table of %zu bytes beside the heap", size);
    os_advise_huge_pages(table, size, false);
    return table;
}

void side_table_discard(void *table, size_t granule, size_t entry_size) {
    os_discard(table, table_size(granule, entry_size));
}

void live_map_open(LiveMap *map) {
    if (map->blocks) return;
    map->blocks = side_table_allocate(LIVE_BLOCK_SIZE, sizeof *map->blocks);
    map->overhangs = side_table_allocate(LIVE_CHUNK_SIZE, sizeof(Object *));
}

void live_map_clear(LiveMap *map) {
    side_table_discard(map->blocks, LIVE_BLOCK_SIZE, sizeof *map->blocks);
    side_table_discard(map->overhangs, LIVE_CHUNK_SIZE, sizeof(Object *));
}

void live_map_populate(const LiveMap *map, const char *start, const char *end) {
    uintptr_t first = align_down((uintptr_t)&map->blocks[live_block_index(start)], OS_PAGE_SIZE);
    uintptr_t last = align_up((uintptr_t)&map->blocks[live_block_index(end)], OS_PAGE_SIZE);
    if (first < last) os_populate((void *)first, last - first);
}

// Only the last block can be shared with another object.
void live_map_mark_rest(LiveMap map, Object *object, size_t size) {
    char *last_word = (char *)object + size - OBJECT_ALIGNMENT;
    if (live_chunk_index(last_word) != live_chunk_index(object)) {
        map.overhangs[live_chunk_index(object)] = object;
        last_word = (char *)align_up((uintptr_t)object + 1, LIVE_CHUNK_SIZE) - OBJECT_ALIGNMENT;
    }
    uint64_t *block = &map.blocks[live_block_index(object)], *last = &map.blocks[live_block_index(last_word)];
    if (block == last) return;
    while (++block != last) STORE_RELAXED(block, UINT64_MAX);
    __atomic_fetch_or(last, UINT64_MAX >> (LIVE_BLOCK_WORDS - 1 - live_bit_index(last_word)), __ATOMIC_RELAXED);
}

size_t live_map_count(const LiveMap *map, const char *base, const char *start, const char *end) {
    size_t bytes = 0;
    for (size_t block = live_block_index(start); block < live_block_index(end); block++)
        bytes += (size_t)__builtin_popcountll(map->blocks[block]) * OBJECT_ALIGNMENT;
    for (size_t chunk = live_chunk_index(base); chunk < live_chunk_index(end); chunk++) {
        const Object *object = map->overhangs[chunk];
        if (!object) continue;
        const char *first = MAXIMUM((const char *)((chunk + 1) * LIVE_CHUNK_SIZE), start);
        const char *last = MINIMUM((const char *)object + object_size(object), end);
        if (first < last) bytes += (size_t)(last - first);
    }
    return bytes;
}
