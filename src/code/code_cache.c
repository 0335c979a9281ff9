// Blocks come from a first-fit list of freed ranges, and else from the untouched end of the region. The list is kept in
// address order, so that neighbors merge and live code stays dense.
#include "code/code_cache.h"

#include "base/options.h"
#include "base/vector.h"
#include "code/link_cells.h"
#include "os/mutex.h"
#include "os/virtual_memory.h"

// Past this much code, huge pages save more in page faults and TLB misses than their unused part costs.
#define SMALL_PAGE_LIMIT (2 * OS_HUGE_PAGE_SIZE)

// What surely fits below 2 GB, beside metaspace and the card table.
#define LARGEST_CAPACITY (768 * MB)

enum { COMMIT_STEP = 1024 * 1024, MAX_EXPECTED_SHARE = 4, MAX_BLOCK_GRANULES = UINT16_MAX };

typedef struct {
    uint32_t first, count;
} GranuleRange;

CodeRegion code_region;

static struct {
    Mutex lock;
    size_t top, committed, used, expected_end;  // In bytes.
    VECTOR(GranuleRange) free_ranges;
} cache;

static size_t capacity(void) {
    return align_up(MINIMUM(options.reserved_code_cache_size, LARGEST_CAPACITY), COMMIT_STEP);
}

static bool reserve_region(void) {
    size_t size = capacity();
    if (!code_region.start) code_region.start = os_reserve_low(size);
    if (!code_region.start) return false;
    code_region.distances = os_allocate_pages(align_up(size / CODE_GRANULE * sizeof(uint16_t), OS_PAGE_SIZE));
    if (!code_region.distances) return false;
    STORE_RELEASE(&code_region.reserved, size);
    return true;
}

static uint8_t *take_freed(uint32_t granules) {
    for (uint32_t index = 0; index < cache.free_ranges.count; index++) {
        GranuleRange *range = &cache.free_ranges.items[index];
        if (range->count < granules) continue;
        uint8_t *block = code_region.start + (size_t)range->first * CODE_GRANULE;
        range->first += granules;
        range->count -= granules;
        if (range->count == 0) VECTOR_REMOVE(&cache.free_ranges, index);
        return block;
    }
    return NULL;
}

static uint8_t *take_fresh(size_t size) {
    if (size > code_region.reserved - cache.top) return NULL;
    bool is_large = cache.top + size > MAXIMUM(cache.expected_end + OS_HUGE_PAGE_SIZE, SMALL_PAGE_LIMIT);
    size_t needed =
        MINIMUM(align_up(cache.top + size, is_large ? OS_HUGE_PAGE_SIZE : COMMIT_STEP), code_region.reserved);
    if (needed > cache.committed) {
        if (!os_commit_executable(code_region.start + cache.committed, needed - cache.committed)) return NULL;
        if (is_large) os_advise_huge_pages(code_region.start + cache.committed, needed - cache.committed, true);
        cache.committed = needed;
    }
    cache.top += size;
    return code_region.start + cache.top - size;
}

// The pages that are in use stay small, so the huge ones begin after them.
void code_cache_expect(size_t size) {
    size_t huge_size = align_down(size + OS_HUGE_PAGE_SIZE / 4, OS_HUGE_PAGE_SIZE);
    MUTEX_SCOPE(&cache.lock);
    if (!huge_size || huge_size > capacity() / MAX_EXPECTED_SHARE || (!code_region.reserved && !reserve_region()))
        return;
    uintptr_t start = (uintptr_t)code_region.start;
    size_t top = align_up(start + cache.top, OS_HUGE_PAGE_SIZE) - start;
    if (top > OS_HUGE_PAGE_SIZE || !os_commit_executable(code_region.start + top, huge_size)) return;
    os_advise_huge_pages(code_region.start + top, huge_size, true);
    cache.top = top;
    cache.committed = cache.expected_end = top + huge_size;
}

static uint32_t granule_of(const void *block) {
    return (uint32_t)(((const uint8_t *)block - code_region.start) / CODE_GRANULE);
}

Code *code_cache_allocate(size_t body_size) {
    size_t size = align_up(sizeof(Code) + body_size, CODE_GRANULE);
    if (size / CODE_GRANULE > MAX_BLOCK_GRANULES) return NULL;
    uint32_t granules = (uint32_t)(size / CODE_GRANULE);

    MUTEX_SCOPE(&cache.lock);
    if (!code_region.reserved && !reserve_region()) return NULL;
    uint8_t *block = take_freed(granules);
    if (!block && !(block = take_fresh(size))) return NULL;
    cache.used += size;

    uint16_t *distances = code_region.distances + granule_of(block);
    for (uint32_t distance = 0; distance < granules; distance++) distances[distance] = (uint16_t)distance;
    Code *code = memset(block, 0, sizeof(Code));
    code->size = (uint32_t)size;
    return code;
}

static uint32_t first_range_after(uint32_t granule) {
    uint32_t low = 0, high = cache.free_ranges.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (cache.free_ranges.items[middle].first < granule)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void merge_with_next(uint32_t index) {
    if (index + 1 >= cache.free_ranges.count) return;
    GranuleRange *range = &cache.free_ranges.items[index];
    if (range[0].first + range[0].count != range[1].first) return;
    range[0].count += range[1].count;
    VECTOR_REMOVE(&cache.free_ranges, index + 1);
}

void code_cache_free(Code *code) {
    if (code->link_count) link_cells_free(low_pointer(code->links), code->link_count);
    MUTEX_SCOPE(&cache.lock);
    cache.used -= code->size;
    GranuleRange freed = {granule_of(code), code->size / CODE_GRANULE};
    uint32_t index = first_range_after(freed.first);
    VECTOR_INSERT(&cache.free_ranges, index, freed);
    merge_with_next(index);
    if (index > 0) merge_with_next(index - 1);
}

CodeCacheUsage code_cache_usage(void) {
    MUTEX_SCOPE(&cache.lock);
    return (CodeCacheUsage){.used = cache.used, .committed = cache.committed, .capacity = capacity()};
}
