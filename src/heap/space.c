#include "heap/space.h"

#include "base/options.h"
#include "os/virtual_memory.h"

#include <string.h>

// As a header it names no class and as a reference of either width no object, so a stale pointer faults at once.
enum { POISON = 0xFB };

// A short program pays only for the small pages that it touches; and a virtual machine's host may take milliseconds to
// back a huge one. A program that fills these, or has had memory set aside, can afford that.
size_t space_small_page_prefix(void) { return OPTION_IS_GIVEN(initial_heap_size) ? OS_HUGE_PAGE_SIZE : 8 * MB; }

void space_initialize(Space *space, char *start, size_t size) {
    *space = (Space){.start = start, .top = start, .limit = start, .end = start + size, .untouched = start};
    size_t pages = align_down(size, OS_PAGE_SIZE);
    size_t small = options.use_transparent_huge_pages ? MINIMUM(pages, space_small_page_prefix()) : pages;
    os_advise_huge_pages(start, small, false);
    if (small < pages) os_advise_huge_pages(start + small, pages - small, true);
}

char *space_claim_below(Space *space, const char *limit, size_t minimum, size_t *size) {
    char *top = LOAD_RELAXED(&space->top);
    size_t taken;
    do {
        ptrdiff_t room = limit - top;
        if (room < (ptrdiff_t)minimum) return NULL;
        taken = MINIMUM(*size, (size_t)room);
    } while (!COMPARE_AND_SET(&space->top, &top, top + taken));
    *size = taken;
    return top;
}

void space_give_back(Space *space, char *start, char *end) {
    if (!COMPARE_AND_SET(&space->top, &(char *){end}, start)) gap_fill(start, end);
}

void space_clear(const Space *space, char *start, size_t size) {
    if (start < space->untouched) memset(start, 0, MINIMUM(size, (size_t)(space->untouched - start)));
}

bool space_make_room(Space *space, size_t size) {
    char *top = LOAD_RELAXED(&space->top);
    if ((ptrdiff_t)size > space->end - top) return false;
    STORE_RELAXED(&space->limit, MAXIMUM(space->limit, top + size));
    return true;
}

void space_poison(char *start, const char *end) {
    if (options.zap_unused_heap_area && start < end) memset(start, POISON, (size_t)(end - start));
}

void space_set_top(Space *space, char *top) {
    space_poison(top, space->top);
    space->untouched = MAXIMUM(space->untouched, MAXIMUM(space->top, top));
    space->top = top;
}

// Pages below the limit may have been faulted in ahead of their use.
static void release_from(Space *space, char *kept) {
    char *end = MAXIMUM(space->untouched, space->limit);
    if (kept < end) os_discard(kept, align_up((uintptr_t)end, OS_HUGE_PAGE_SIZE) - (uintptr_t)kept);
    space->untouched = MINIMUM(space->untouched, kept);
}

void space_set_working_size(Space *space, size_t size) {
    char *limit = space->start + MINIMUM(align_down(size, OBJECT_ALIGNMENT), space_max_size(space));
    release_from(space, (char *)align_up((uintptr_t)MAXIMUM(limit, space->top), OS_HUGE_PAGE_SIZE));
    space->limit = limit;
}

void space_release_beyond(Space *space, size_t size) {
    if (size < space_max_size(space))
        release_from(space, (char *)align_up((uintptr_t)MAXIMUM(space->start + size, space->top), OS_PAGE_SIZE));
}

Object *space_next_object(const Space *space, char *address) {
    for (; address < space->top; address += gap_size(address)) {
        if (space->skip_dead && (address = space->skip_dead(address, space->top)) == space->top) break;
        if (!is_gap(address)) return (Object *)address;
    }
    return NULL;
}
