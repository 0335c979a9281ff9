// marks.h: what a concurrent marking has found, and how the dead objects between its marks become gaps.
//
// The heap is divided into equal areas, each with a limit. Only an object below the limit of the area in which it
// starts needs a mark to count as live; the limit is null where nothing does.
//
// Invariant: from the end of marking until it is swept, an unmarked object must not be touched. Its class may have been
// unloaded, and what it refers to freed. So a walk steps over it by the marks.
#pragma once

#include "heap/live_map.h"

typedef struct Marks {
    LiveMap map;
    char **limits;  // From address 0 on, so that null and invisible objects need no test of their own.
    int area_shift;
} Marks;

extern Marks marks;

void marks_initialize(int area_shift);

static ALWAYS_INLINE size_t marks_area_of(const void *address) { return (uintptr_t)address >> marks.area_shift; }
static ALWAYS_INLINE char **marks_limit_at(const void *address) { return &marks.limits[marks_area_of(address)]; }
static ALWAYS_INLINE bool needs_mark(const void *object) { return (const char *)object < *marks_limit_at(object); }

static ALWAYS_INLINE bool lacks_mark(const Object *object) {
    return needs_mark(object) && !live_map_test(&marks.map, object);
}

// Makes a gap of each run of unmarked memory in a stretch from `address`, the start of an object or a gap, and passes
// it to `freed` unless that is NULL. Returns where the next stretch starts, or `limit`.
char *sweep_stretch(const LiveMap *map, char *address, char *limit, void (*freed)(char *start, char *end));
