#include "heap/collectors/cms/free_lists.h"

#include "heap/space.h"
#include "os/mutex.h"

#include <string.h>

// There are two lists for each power of two.
enum { SMALLEST_SHIFT = 8, SMALLEST_CHUNK = 1 << SMALLEST_SHIFT, LIST_COUNT = 64 };

typedef struct Chunk {
    Object gap;
    struct Chunk *next;
} Chunk;

static struct {
    Mutex lock;
    uint64_t occupied;  // A bit for each list that is not empty.
    Chunk *heads[LIST_COUNT];
    size_t bytes;
} lists;

static int list_for(size_t size) {
    if (size < SMALLEST_CHUNK) return 0;
    int power = 63 - __builtin_clzll(size);
    return 2 * (power - SMALLEST_SHIFT) + (int)(size >> (power - 1) & 1);
}

static void add(char *start, char *end) {
    gap_fill(start, end);
    size_t size = (size_t)(end - start);
    if (size < SMALLEST_CHUNK) return;
    int list = list_for(size);
    ((Chunk *)start)->next = lists.heads[list];
    lists.heads[list] = (Chunk *)start;
    lists.occupied |= UINT64_C(1) << list;
    STORE_RELAXED(&lists.bytes, lists.bytes + size);
}

void free_lists_add(char *start, char *end) {
    MUTEX_SCOPE(&lists.lock);
    add(start, end);
}

// Every chunk of a later list is large enough. Searching the size's own list is the last resort.
static Chunk **find(size_t size) {
    int list = list_for(size);
    Chunk **link = &lists.heads[list];
    uint64_t later = lists.occupied & ~UINT64_C(1) << list;
    if (later && (!*link || gap_size(*link) < size)) return &lists.heads[__builtin_ctzll(later)];
    while (*link && gap_size(*link) < size) link = &(*link)->next;
    return link;
}

char *free_lists_claim(size_t minimum, size_t *size) {
    MUTEX_SCOPE(&lists.lock);
    Chunk **link = find(minimum), *chunk = *link;
    if (!chunk) return NULL;
    size_t whole = gap_size(chunk);
    *link = chunk->next;
    __builtin_prefetch(chunk->next, 1);
    if (!lists.heads[list_for(whole)]) lists.occupied &= ~(UINT64_C(1) << list_for(whole));
    STORE_RELAXED(&lists.bytes, lists.bytes - whole);
    *size = MINIMUM(*size, whole);
    add((char *)chunk + *size, (char *)chunk + whole);
    return (char *)chunk;
}

void free_lists_clear(void) {
    MUTEX_SCOPE(&lists.lock);
    memset(lists.heads, 0, sizeof lists.heads);
    lists.occupied = 0;
    STORE_RELAXED(&lists.bytes, 0);
}

size_t free_lists_bytes(void) { return LOAD_RELAXED(&lists.bytes); }
