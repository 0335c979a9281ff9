#include "heap/layout.h"

#include "base/memory.h"
#include "base/options.h"
#include "heap/card_table.h"
#include "os/virtual_memory.h"

#define LOWEST_HEAP_ADDRESS (2 * GB)  // What lies below is for metadata and code.
#define NARROW_ADDRESS_LIMIT ((uintptr_t)1 << (32 + NARROW_REFERENCE_SHIFT))
#define NARROW_RANGE (NARROW_ADDRESS_LIMIT - LOWEST_HEAP_ADDRESS)
#define ADDRESS_LIMIT ((uintptr_t)1 << 46)
#define OVERRUN OS_PAGE_SIZE  // Copying reads a little past the last object.

HeapLayout heap_layout;

bool heap_fits_narrow_range(size_t size) { return size + OVERRUN <= NARROW_RANGE; }

// Unless its size was given, the invisible space makes do with what the collector leaves of the narrow range.
static char *reserve_narrow(size_t size, size_t alignment, size_t *invisible_size) {
    if (!options.use_compressed_oops || !heap_fits_narrow_range(size)) return NULL;
    size_t fitting = MINIMUM(*invisible_size, align_down(NARROW_RANGE - size - OVERRUN, alignment));
    if (fitting < *invisible_size && OPTION_IS_GIVEN(max_invisible_heap_size)) return NULL;
    char *start = os_reserve_between(LOWEST_HEAP_ADDRESS, NARROW_ADDRESS_LIMIT, fitting + size + OVERRUN, alignment);
    if (start) *invisible_size = fitting;
    return start;
}

static char *reserve_wide(size_t size, size_t alignment) {
    uintptr_t lowest = align_up(MAXIMUM(LOWEST_HEAP_ADDRESS, card_table_lowest_start(size)), GB);
    return os_reserve_between(lowest, ADDRESS_LIMIT, size + OVERRUN, alignment);
}

static bool reserve(size_t size, size_t alignment, size_t invisible_size) {
    char *start = reserve_narrow(size, alignment, &invisible_size);
    bool is_narrow = start;
    if (!start && !(start = reserve_wide(invisible_size + size, alignment))) return false;

    options.use_compressed_oops = is_narrow;
    options.max_invisible_heap_size = invisible_size;
    reference_size = is_narrow ? sizeof(uint32_t) : sizeof(Object *);
    char *collected = start + invisible_size;
    heap_layout = (HeapLayout){start, .collected_start = collected, .young_start = collected, .end = collected + size};
    return true;
}

const char *heap_reserve(size_t size, size_t alignment) {
    bool is_given = OPTION_IS_GIVEN(max_invisible_heap_size);
    size_t invisible_size = MINIMUM(options.max_invisible_heap_size, ADDRESS_LIMIT);
    // Where address space is rationed, a space that nobody has asked for is the first to go.
    bool is_reserved =
        reserve(size, alignment, align_up(invisible_size, alignment)) || (!is_given && reserve(size, alignment, 0));
    if (is_reserved && os_commit(heap_layout.collected_start, size + OVERRUN) &&
        card_table_initialize(heap_layout.start, heap_layout.end))
        return NULL;
    return checked_format("Could not reserve enough space for %zuKB object heap", options.max_heap_size / KB);
}
