#include "heap/collectors/g1/regions.h"

#include "base/memory.h"
#include "base/options.h"
#include "heap/card_table.h"
#include "heap/janitor.h"
#include "os/virtual_memory.h"

#define SMALLEST_REGION (1 * MB)
#define LARGEST_REGION (32 * MB)
enum { PREFERRED_REGION_COUNT = 2048, FEWEST_REGIONS = 2 };

Regions regions;

static Region *lowest_free;  // None below it is free.
static Region *eden_cursor;  // Where eden looks first.

static size_t choose_region_size(void) {
    size_t wanted =
        options.g1_heap_region_size ? options.g1_heap_region_size : options.max_heap_size / PREFERRED_REGION_COUNT;
    size_t size = SMALLEST_REGION;
    while (size < wanted && size < LARGEST_REGION) size *= 2;
    return size;
}

const char *regions_initialize(void) {
    if (options.g1_heap_region_size > LARGEST_REGION) return "G1HeapRegionSize must be at most 32m";
    options.g1_heap_region_size = regions.size = choose_region_size();
    options.max_heap_size = MAXIMUM(align_up(options.max_heap_size, regions.size), FEWEST_REGIONS * regions.size);
    const char *problem = heap_reserve(options.max_heap_size, MAXIMUM(regions.size, OS_HUGE_PAGE_SIZE));
    if (problem) return problem;
    space_initialize(&(Space){0}, heap_layout.collected_start, options.max_heap_size);  // For its advice on pages.

    marks_initialize(__builtin_ctzll(regions.size));
    regions.counts[ROLE_FREE] = regions.count = regions_for(options.max_heap_size);
    regions.capacity = regions_for(options.initial_heap_size);
    regions.traits = checked_calloc(marks_area_of(heap_layout.end) + 1, sizeof *regions.traits);
    eden_cursor = lowest_free = regions.used_end = regions.table = checked_calloc(regions.count, sizeof *regions.table);
    if (options.always_pre_touch) os_populate(heap_layout.collected_start, regions.capacity * regions.size);
    return NULL;
}

void region_set_role(Region *region, Role role) {
    STORE_RELAXED(&regions.counts[region->role], regions.counts[region->role] - 1);
    STORE_RELAXED(&regions.counts[role], regions.counts[role] + 1);
    region->role = role;
    *traits_of(region) = region_is_young(region) ? TRAIT_YOUNG : 0;
}

static char *start_of(const Region *region) {
    return heap_layout.collected_start + (size_t)(region - regions.table) * regions.size;
}

// Records are filled in as they are first needed, so a large heap costs nothing to start.
static void take(Region *region, Role role, Region *head) {
    for (; regions.used_end <= region; regions.used_end++) {
        char *start = start_of(regions.used_end);
        char *end = start + regions.size;
        regions.used_end->space = (Space){.start = start, .top = start, .limit = end, .end = end, .untouched = start};
    }
    region->head = head;
    region_set_role(region, role);
    if (!region_is_young(region)) card_table_clean(region->space.start, region->space.end);
    STORE_RELAXED(&regions.capacity, MAXIMUM(regions.capacity, regions.count - regions.counts[ROLE_FREE]));
}

static Region *next_free(Region *region) {
    while (region < regions.table + regions.count && region->role != ROLE_FREE) region++;
    return region;
}

Region *region_take(Role role) {
    if (!regions.counts[ROLE_FREE]) return NULL;
    Region *region = lowest_free = next_free(lowest_free);
    if (role == ROLE_EDEN && (eden_cursor = next_free(eden_cursor)) < regions.table + regions.count)
        region = eden_cursor;
    take(region, role, region);
    return region;
}

static Region *after_free(Region *region, size_t count) {
    for (; count && (region = next_free(region)) < regions.table + regions.count; count--) region++;
    return region;
}

void regions_set_aside(size_t for_pause, size_t for_eden) {
    eden_cursor = after_free(lowest_free, for_pause);
    char *end = start_of(after_free(eden_cursor, for_eden));
    if (options.parallel_gc_threads > 1) janitor_populate(start_of(regions.used_end), end);
}

void region_hold_humongous(Region *head, size_t size) {
    take(head, ROLE_HUMONGOUS, head);
    for (size_t index = 1; index < regions_for(size); index++) take(head + index, ROLE_CONTINUED, head);
    head->space.top = head->space.start + size;
}

Region *region_take_humongous(size_t size) {
    size_t needed = regions_for(size), found = 0;
    if (needed > regions.counts[ROLE_FREE]) return NULL;
    for (Region *region = lowest_free; region < regions.table + regions.count; region++) {
        found = region->role == ROLE_FREE ? found + 1 : 0;
        if (found < needed) continue;
        region_hold_humongous(region + 1 - needed, size);
        return region + 1 - needed;
    }
    return NULL;
}

void region_forget_marks(Region *region) {
    region->marked_top = *marks_limit_at(region->space.start) = NULL;
    region->space.skip_dead = NULL;
}

void region_disown(Region *head) {
    Region *end = head + MAXIMUM(regions_for(space_used(&head->space)), 1);
    for (Region *region = head; region < end; region++) {
        Space *space = &region->space;
        space->untouched = space->end;
        space->top = space->start;
        region->epoch++;
        region_forget_marks(region);
        region_set_role(region, ROLE_FREE);
    }
    lowest_free = MINIMUM(lowest_free, head);
}

void region_free(Region *region) {
    Space *space = &region->space;
    space_poison(space->start, space->top);
    if (!region_is_young(region)) object_starts_forget(space->start, space->end);
    region_disown(region);
}

void regions_resize(size_t capacity) {
    size_t taken = regions.count - regions.counts[ROLE_FREE];
    capacity = MAXIMUM(capacity, MAXIMUM(taken, regions_for(options.min_heap_size)));
    regions.capacity = MINIMUM(capacity, regions.count);
    regions_release_free(regions.capacity - taken);
}

void regions_release_free(size_t kept) {
    FOR_EACH_REGION(region) {
        Space *space = &region->space;
        if (region->role != ROLE_FREE) continue;
        if (kept) {
            kept--;
        } else if (space->untouched > space->start) {
            os_discard(space->start, regions.size);
            space->untouched = space->start;
        }
    }
}
