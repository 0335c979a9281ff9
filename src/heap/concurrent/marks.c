#include "heap/concurrent/marks.h"

#include "base/memory.h"
#include "heap/card_table.h"
#include "heap/layout.h"
#include "heap/space.h"

#define STRETCH_SIZE (256 * KB)
#define LARGEST_GAP (16 * GB)

Marks marks;

void marks_initialize(int area_shift) {
    marks.area_shift = area_shift;
    marks.limits = checked_calloc(marks_area_of(heap_layout.end) + 1, sizeof *marks.limits);
}

static char *end_of_live_run(const LiveMap *map, char *start, char *limit) {
    char *chunk_end = (char *)align_up((uintptr_t)start + 1, LIVE_CHUNK_SIZE);
    char *end = live_map_find(map, start, MINIMUM(chunk_end, limit), false);
    const Object *overhang = end == chunk_end ? map->overhangs[live_chunk_index(start)] : NULL;
    return overhang ? (char *)overhang + object_size(overhang) : end;
}

// Whatever follows the gap on its last card may have been that card's entry in the start table.
static void make_gap(char *start, char *end) {
    space_poison(start, end);
    gap_fill(start, end);
    object_starts_forget(start, end);
    object_start_record(start);
    if ((uintptr_t)end % CARD_SIZE) object_start_record(end);
}

char *sweep_stretch(const LiveMap *map, char *address, char *limit, void (*freed)(char *start, char *end)) {
    for (char *stop = MINIMUM(address + STRETCH_SIZE, limit); address < stop;) {
        char *live = live_map_find(map, address, MINIMUM(address + LARGEST_GAP, limit), true);
        if (live == address) {
            address = end_of_live_run(map, address, limit);
            continue;
        }
        make_gap(address, live);
        if (freed) freed(address, live);
        address = live;
    }
    return MINIMUM(address, limit);
}
