#include "heap/generations.h"

#include "base/options.h"
#include "heap/card_table.h"
#include "os/virtual_memory.h"

#define LOWEST_HEAP_ADDRESS (2 * GB)  // What lies below is for metadata and code.
#define NARROW_ADDRESS_LIMIT ((uintptr_t)1 << (32 + NARROW_REFERENCE_SHIFT))
#define ADDRESS_LIMIT ((uintptr_t)1 << 46)

Generations generations;

static char *reserve(size_t size) {
    if (options.use_compressed_oops && size <= NARROW_ADDRESS_LIMIT - LOWEST_HEAP_ADDRESS) {
        char *start = os_reserve_between(LOWEST_HEAP_ADDRESS, NARROW_ADDRESS_LIMIT, size, OS_HUGE_PAGE_SIZE);
        if (start) return start;
    }
    options.use_compressed_oops = false;
    uintptr_t lowest = align_up(MAXIMUM(LOWEST_HEAP_ADDRESS, card_table_lowest_start(size)), GB);
    return os_reserve_between(lowest, ADDRESS_LIMIT, size, OS_HUGE_PAGE_SIZE);
}

bool generations_initialize(size_t old_size, size_t eden_size, size_t survivor_size) {
    const size_t sizes[SPACE_COUNT] = {old_size, eden_size, survivor_size, survivor_size};
    size_t total = OS_PAGE_SIZE;  // Copying reads a little past the last object.
    for (int index = 0; index < SPACE_COUNT; index++) total += align_up(sizes[index], OS_HUGE_PAGE_SIZE);

    char *start = reserve(total);
    if (!start || !os_commit(start, total)) return false;
    reference_size = options.use_compressed_oops ? sizeof(uint32_t) : sizeof(Object *);

    generations.start = generations.end = start;
    for (int index = 0; index < SPACE_COUNT; index++) {
        space_initialize(&generations.spaces[index], generations.end, sizes[index]);
        generations.end += align_up(sizes[index], OS_HUGE_PAGE_SIZE);
    }
    generations.young_start = eden_space()->start;
    generations.from = &generations.spaces[SPACE_SURVIVOR_0];
    generations.to = &generations.spaces[SPACE_SURVIVOR_1];
    return card_table_initialize(generations.start, generations.end);
}

void generations_swap_survivors(void) {
    Space *from = generations.from;
    generations.from = generations.to;
    generations.to = from;
}

size_t young_used(void) { return space_used(eden_space()) + space_used(generations.from) + space_used(generations.to); }

size_t young_capacity(void) {
    return space_capacity(eden_space()) + space_capacity(generations.from) + space_used(generations.to);
}
