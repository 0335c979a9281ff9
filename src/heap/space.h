// space.h: a contiguous range of the heap that is filled by bumping a pointer.
//
// Invariants:
//  - start <= top <= end and start <= limit <= end. Only a collector puts `top` past `limit`.
//  - The whole range is committed. What lies past both `top` and `untouched` is zero and costs nothing.
//  - Between collections [start, top) holds objects and gaps.
#pragma once

#include "model/library.h"

// From the start of an object or a gap: the start of the first that may be touched, or `end` if none starts before it.
typedef char *(*DeadSkipper)(char *address, char *end);

typedef struct Space {
    char *start, *top;
    char *limit;  // The working size: allocation stops here.
    char *end;
    char *untouched;
    size_t capacity;        // The size that is reported, which follows -Xms and -Xmx.
    DeadSkipper skip_dead;  // Set while it holds dead objects that a concurrent cycle has still to make gaps of.
    bool is_pinned;         // Compaction moves nothing into it, or out of it; but it may move all of it down,
    size_t pinned_slide;    // by this much, and then leaves the bounds for the caller to correct.
} Space;

// A gap is unused memory that a walk steps over. Its first word has no class, and for a mark the number of words that
// follow. So zeroed memory is a row of gaps.
static ALWAYS_INLINE bool is_gap(const void *address) { return !((const Object *)address)->class_address; }

static ALWAYS_INLINE size_t gap_size(const void *gap) {
    return ((size_t)((const Object *)gap)->mark + 1) * OBJECT_ALIGNMENT;
}

// At most 32 GB.
static inline void gap_fill(char *start, const char *end) {
    if (start < end) *(Object *)start = (Object){.mark = (uint32_t)((end - start) / OBJECT_ALIGNMENT - 1)};
}

// Overwrites freed memory, if the options ask for it.
void space_poison(char *start, const char *end);

void space_initialize(Space *space, char *start, size_t size);

// How much of the start of each space has small pages.
size_t space_small_page_prefix(void);

static inline size_t space_used(const Space *space) { return (size_t)(LOAD_RELAXED(&space->top) - space->start); }
static inline size_t space_working_size(const Space *space) { return (size_t)(space->limit - space->start); }
static inline size_t space_max_size(const Space *space) { return (size_t)(space->end - space->start); }
static inline bool space_is_empty(const Space *space) { return space->top == space->start; }

static inline size_t space_capacity(const Space *space) {
    return MAXIMUM(space->capacity, MAXIMUM(space_working_size(space), space_used(space)));
}

static inline bool space_contains(const Space *space, const void *address) {
    return (const char *)address >= space->start && (const char *)address < space->end;
}

// Takes as much as there is below the limit, between `minimum` and *size bytes, and says how much in *size.
// Returns NULL if there is too little. Any number of threads may claim at once.
char *space_claim_below(Space *space, const char *limit, size_t minimum, size_t *size);

static inline char *space_claim(Space *space, size_t minimum, size_t *size) {
    return space_claim_below(space, LOAD_RELAXED(&space->limit), minimum, size);
}

// Returns the unused end of a claim, which becomes a gap if anything has been claimed since.
void space_give_back(Space *space, char *start, char *end);

// Makes claimed memory zero.
void space_clear(const Space *space, char *start, size_t size);

// The rest is for a collector that has stopped the world.

// Raises the limit so that `size` more bytes can be claimed. Returns false if they lie past the end.
bool space_make_room(Space *space, size_t size);

// Moves `top` either way. What that frees is poisoned if the options ask for it.
void space_set_top(Space *space, char *top);

// Sets the limit, within the end, and gives back the pages past both it and `top`.
void space_set_working_size(Space *space, size_t size);

// Gives back the pages past both that size and `top`.
void space_release_beyond(Space *space, size_t size);

// The first object at or after `address`, which is the start of the space or the end of an object; or NULL.
Object *space_next_object(const Space *space, char *address);

#define SPACE_FOR_EACH_OBJECT(space, object)                                \
    for (Object *object = space_next_object(space, (space)->start); object; \
         object = space_next_object(space, (char *)object + object_size(object)))
