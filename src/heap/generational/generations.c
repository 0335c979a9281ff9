#include "heap/generational/generations.h"

#include "os/virtual_memory.h"

Generations generations;

const char *generations_initialize(size_t old_size, size_t eden_size, size_t survivor_size) {
    const size_t sizes[SPACE_COUNT] = {old_size, eden_size, survivor_size, survivor_size};
    size_t total = 0;
    for (int index = 0; index < SPACE_COUNT; index++) total += align_up(sizes[index], OS_HUGE_PAGE_SIZE);
    const char *problem = heap_reserve(total, OS_HUGE_PAGE_SIZE);
    if (problem) return problem;

    char *start = heap_layout.collected_start;
    for (int index = 0; index < SPACE_COUNT; index++) {
        space_initialize(&generations.spaces[index], start, sizes[index]);
        start += align_up(sizes[index], OS_HUGE_PAGE_SIZE);
    }
    generations.old_reservation = old_size;
    heap_layout.young_start = eden_space()->start;
    generations.from = &generations.spaces[SPACE_SURVIVOR_0];
    generations.to = &generations.spaces[SPACE_SURVIVOR_1];
    return NULL;
}

void generations_swap_survivors(void) {
    Space *from = generations.from;
    generations.from = generations.to;
    generations.to = from;
}

size_t young_used(void) { return space_used(eden_space()) + space_used(generations.from) + space_used(generations.to); }
