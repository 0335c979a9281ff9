#include "heap/live_map.h"

#include "heap/generations.h"
#include "os/virtual_memory.h"

LiveBlock *live_blocks;

static char *memory;

static size_t map_size(size_t heap_size) {
    return align_up(align_up(heap_size, LIVE_BLOCK_SIZE) / LIVE_BLOCK_SIZE * sizeof(LiveBlock), OS_PAGE_SIZE);
}

static size_t whole_size(void) { return map_size((size_t)(generations.end - generations.start)); }

void live_map_open(void) {
    if (!memory) {
        memory = os_allocate_pages(whole_size());
        if (!memory) FATAL("no address space for a live map of %zu bytes", whole_size());
        live_blocks = (LiveBlock *)((uintptr_t)memory - map_size((uintptr_t)generations.start));
    }
    // Most of the old generation is live, but most of the young one is not, and its part is only read.
    const Space *old = old_space();
    if (!space_is_empty(old)) os_populate(live_block(old->start), map_size(space_used(old)));
}

void live_map_close(void) { os_discard(memory, whole_size()); }

size_t live_map_count(const Space *space, size_t live_bytes) {
    for (const char *address = space->start; address < space->top; address += LIVE_BLOCK_SIZE) {
        LiveBlock *block = live_block(address);
        if (!block->bits) continue;
        block->live_before = live_bytes;
        live_bytes += (size_t)__builtin_popcountll(block->bits) * OBJECT_ALIGNMENT;
    }
    return live_bytes;
}
