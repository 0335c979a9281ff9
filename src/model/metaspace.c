// Blocks come from a buddy allocator, so that what dead loaders leave joins up again and its pages can go back.
//
// Invariant: a free block is zero but for its links.
#include "model/metaspace.h"

#include "os/virtual_memory.h"

#include <string.h>

#define RESERVED_SIZE (1 * GB)
#define GROWTH (4 * MB)
#define SMALLEST_CHUNK (1 * KB)
#define LARGEST_CHUNK (128 * KB)

enum { ORDER_LIMIT = 31 };

typedef struct FreeBlock {
    struct FreeBlock *next, **link;
} FreeBlock;

struct MetaspaceChunk {
    LowAddress next;
    uint32_t size;
};

static struct {
    Mutex lock;
    char *start;
    size_t frontier;      // Nothing beyond this offset has been handed out or committed.
    size_t extent;        // Where the highest block that has been handed out ends.
    uint8_t *free_order;  // For each smallest block: log2 of the size of the free block that starts there, or 0.
    FreeBlock *free[ORDER_LIMIT];
    size_t in_blocks;
    size_t unused_in_chunks;  // Atomic.
} space;

bool metaspace_initialize(void) {
    space.start = os_reserve_low(RESERVED_SIZE);
    space.free_order = os_allocate_pages(RESERVED_SIZE / METASPACE_MIN_BLOCK);
    return space.start && space.free_order;
}

static void add_free_block(size_t offset, int order) {
    FreeBlock *block = (FreeBlock *)(space.start + offset);
    *block = (FreeBlock){space.free[order], &space.free[order]};
    if (block->next) block->next->link = &block->next;
    space.free[order] = block;
    space.free_order[offset / METASPACE_MIN_BLOCK] = (uint8_t)order;
}

static void remove_free_block(size_t offset) {
    FreeBlock *block = (FreeBlock *)(space.start + offset);
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    *block = (FreeBlock){0};
    space.free_order[offset / METASPACE_MIN_BLOCK] = 0;
}

static void add_and_merge(size_t offset, int order) {
    for (;; order++) {
        size_t buddy = offset ^ (size_t)1 << order;
        if (buddy >= space.frontier || space.free_order[buddy / METASPACE_MIN_BLOCK] != order) break;
        remove_free_block(buddy);
        offset &= buddy;
    }
    add_free_block(offset, order);
}

static void grow(void) {
    if (space.frontier == RESERVED_SIZE || !os_commit(space.start + space.frontier, GROWTH))
        FATAL("metaspace is exhausted at %zu MB", space.frontier / MB);
    space.frontier += GROWTH;
    add_and_merge(space.frontier - GROWTH, __builtin_ctzl(GROWTH));
}

static int smallest_free_order(int least) {
    for (;; grow())
        for (int order = least; order < ORDER_LIMIT; order++)
            if (space.free[order]) return order;
}

void *metaspace_allocate_block(size_t size) {
    MUTEX_SCOPE(&space.lock);
    int wanted = __builtin_ctzl(size), order = smallest_free_order(wanted);
    size_t offset = (size_t)((char *)space.free[order] - space.start);
    remove_free_block(offset);
    while (order-- > wanted) add_free_block(offset + ((size_t)1 << order), order);
    space.in_blocks += size;
    space.extent = MAXIMUM(space.extent, offset + size);
    return space.start + offset;
}

void metaspace_free_block(void *block, size_t size) {
    if (size >= 2 * OS_PAGE_SIZE)
        os_discard(block, size);
    else
        memset(block, 0, size);
    MUTEX_SCOPE(&space.lock);
    add_and_merge((size_t)((char *)block - space.start), __builtin_ctzl(size));
    space.in_blocks -= size;
}

static size_t power_of_two_above(size_t size) { return (size_t)1 << (64 - __builtin_clzl(size - 1)); }

// Chunks grow with the arena, so that a loader with one small class stays small.
static void *allocate_in_new_chunk(Metaspace *metaspace, size_t size) {
    size_t usual = MINIMUM(MAXIMUM(metaspace->capacity / 2, SMALLEST_CHUNK), LARGEST_CHUNK);
    size_t chunk_size = power_of_two_above(MAXIMUM(size + sizeof(MetaspaceChunk), usual));
    MetaspaceChunk *chunk = metaspace_allocate_block(chunk_size);
    if (chunk_size == LARGEST_CHUNK) os_populate(chunk, chunk_size);
    *chunk = (MetaspaceChunk){low_address(metaspace->chunks), (uint32_t)chunk_size};
    metaspace->chunks = chunk;
    metaspace->capacity += chunk_size;
    __atomic_add_fetch(&space.unused_in_chunks, chunk_size, __ATOMIC_RELAXED);

    char *block = (char *)(chunk + 1), *end = (char *)chunk + chunk_size;
    if (end - (block + size) > metaspace->end - metaspace->top) {
        metaspace->top = block + size;
        metaspace->end = end;
    }
    return block;
}

void *metaspace_allocate(Metaspace *metaspace, size_t size) {
    size = align_up(size, 8);
    MUTEX_SCOPE(&metaspace->lock);
    metaspace->used += size;
    __atomic_sub_fetch(&space.unused_in_chunks, size, __ATOMIC_RELAXED);
    if (size >= (size_t)(metaspace->end - metaspace->top)) return allocate_in_new_chunk(metaspace, size);
    metaspace->top += size;
    return metaspace->top - size;
}

void metaspace_release(Metaspace *metaspace) {
    __atomic_sub_fetch(&space.unused_in_chunks, metaspace->capacity - metaspace->used, __ATOMIC_RELAXED);
    for (MetaspaceChunk *chunk = metaspace->chunks, *next; chunk; chunk = next) {
        next = low_pointer(chunk->next);
        metaspace_free_block(chunk, chunk->size);
    }
    *metaspace = (Metaspace){0};
}

bool metaspace_contains(const void *address) { return (uintptr_t)address - (uintptr_t)space.start < RESERVED_SIZE; }

char *metaspace_start(void) { return space.start; }
size_t metaspace_extent(void) { return align_up(space.extent, OS_PAGE_SIZE); }

bool metaspace_prepare_image(size_t size) {
    if (space.frontier || !os_commit(space.start, align_up(size, GROWTH))) return false;
    // A huge page costs as much time as a tenth of its small ones, and what the image leaves of it is soon used.
    size_t huge_size = align_down(size + OS_HUGE_PAGE_SIZE * 3 / 4, OS_HUGE_PAGE_SIZE);
    os_advise_huge_pages(space.start, huge_size, true);
    os_populate(space.start, size);
    return true;
}

void metaspace_adopt_image(size_t size, const Metaspace *arena) {
    space.frontier = align_up(size, GROWTH);
    space.extent = space.in_blocks = size;
    space.unused_in_chunks = arena->capacity - arena->used;
    for (size_t offset = size; offset < space.frontier; offset += offset & -offset)
        add_free_block(offset, __builtin_ctzl(offset));
}

size_t metaspace_used(void) { return metaspace_committed() - LOAD_RELAXED(&space.unused_in_chunks); }
size_t metaspace_committed(void) { return LOAD_RELAXED(&space.in_blocks); }
size_t metaspace_reserved(void) { return RESERVED_SIZE; }
