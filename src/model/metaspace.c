// Blocks come from a buddy allocator, so that what dead loaders leave joins up again and its pages can go back.
//
// Invariant: a free block is zero but for its links.
#include "model/metaspace.h"

#include "base/options.h"
#include "os/virtual_memory.h"

#include <string.h>

#define RESERVED_SIZE (1 * GB)
#define CONSTANT_PART_SIZE (32 * MB)  // At the end.
#define GROWTH OS_HUGE_PAGE_SIZE
#define SMALL_PAGE_PREFIX (4 * MB)  // Unless an image fills it.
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
    size_t constant_size;
    bool constants_are_apart;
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

// A huge page costs as much time as a tenth of its small ones, and blocks are handed out densely.
static void prefer_huge_pages(size_t offset, size_t size) {
    if (options.use_transparent_huge_pages) os_advise_huge_pages(space.start + offset, size, true);
}

static void grow(void) {
    if (space.frontier == RESERVED_SIZE - CONSTANT_PART_SIZE || !os_commit(space.start + space.frontier, GROWTH))
        FATAL("metaspace is exhausted at %zu MB", space.frontier / MB);
    if (space.frontier >= SMALL_PAGE_PREFIX) prefer_huge_pages(space.frontier, GROWTH);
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

// ---- Images

static char *constant_part(void) { return space.start + RESERVED_SIZE - CONSTANT_PART_SIZE; }

void metaspace_set_constants_apart(bool are_apart) {
    space.constant_size = align_up(space.constant_size, OS_PAGE_SIZE);
    space.constants_are_apart =
        are_apart && os_commit(constant_part() + space.constant_size, CONSTANT_PART_SIZE - space.constant_size);
}

// There is one thread while constants are apart.
void *metaspace_allocate_constant(Metaspace *metaspace, size_t size) {
    size = align_up(size, 8);
    if (!space.constants_are_apart || size > CONSTANT_PART_SIZE - space.constant_size)
        return metaspace_allocate(metaspace, size);
    metaspace->used += size;
    metaspace->capacity += size;
    space.in_blocks += size;
    space.constant_size += size;
    return constant_part() + space.constant_size - size;
}

MetaspaceImage metaspace_image(void) {
    return (MetaspaceImage){space.start, constant_part(), align_up(space.extent, OS_PAGE_SIZE),
                            align_up(space.constant_size, OS_PAGE_SIZE)};
}

bool metaspace_prepare_image(const MetaspaceImage *image) {
    if (space.frontier || !os_commit(space.start, align_up(image->variable_size, GROWTH)) ||
        !os_commit(constant_part(), image->constant_size))
        return false;
    size_t huge_size = align_down(image->variable_size + OS_HUGE_PAGE_SIZE * 3 / 4, OS_HUGE_PAGE_SIZE);
    prefer_huge_pages(0, huge_size);
    // Unlike a fault inside a system call, this one does not keep other threads from mapping memory.
    for (size_t offset = 0; offset < huge_size; offset += OS_HUGE_PAGE_SIZE) STORE_RELAXED(&space.start[offset], 0);
    return true;
}

void metaspace_adopt_image(const MetaspaceImage *image, const Metaspace *arena) {
    space.frontier = align_up(image->variable_size, GROWTH);
    space.extent = image->variable_size;
    space.constant_size = image->constant_size;
    space.in_blocks = image->variable_size + image->constant_size;
    space.unused_in_chunks = arena->capacity - arena->used;
    for (size_t offset = space.extent; offset < space.frontier; offset += offset & -offset)
        add_free_block(offset, __builtin_ctzl(offset));
}

void metaspace_abandon_image(const MetaspaceImage *image) {
    os_discard(space.start, image->variable_size);
    os_reserve_again(constant_part(), CONSTANT_PART_SIZE);
}

size_t metaspace_used(void) { return metaspace_committed() - LOAD_RELAXED(&space.unused_in_chunks); }
size_t metaspace_committed(void) { return LOAD_RELAXED(&space.in_blocks); }
size_t metaspace_reserved(void) { return RESERVED_SIZE; }
