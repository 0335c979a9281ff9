// Blocks hold a power of two of cells. A freed one is kept for its size, with the next in its first cell.
#include "code/link_cells.h"

#include "model/metaspace.h"

#include <string.h>

enum { SIZE_COUNT = 32 };

static struct {
    Mutex lock;
    Metaspace space;
    LowAddress freed[SIZE_COUNT];
} blocks;

static int size_index(uint32_t count) { return SIZE_COUNT - __builtin_clz((count - 1) | 1); }

LowAddress *link_cells_allocate(uint32_t count) {
    int size = size_index(count);
    MUTEX_SCOPE(&blocks.lock);
    LowAddress *cells = low_pointer(blocks.freed[size]);
    if (!cells) return metaspace_allocate(&blocks.space, sizeof(LowAddress) << size);
    blocks.freed[size] = cells[0];
    return memset(cells, 0, count * sizeof(LowAddress));
}

void link_cells_free(LowAddress *cells, uint32_t count) {
    MUTEX_SCOPE(&blocks.lock);
    cells[0] = blocks.freed[size_index(count)];
    blocks.freed[size_index(count)] = low_address(cells);
}
