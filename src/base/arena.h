// arena.h: bump allocation for data that dies all at once.
//
// Invariants:
//  - A zeroed Arena is empty and ready; so is a released one.
//  - Blocks are zeroed, aligned to 8 bytes, and never move. Allocation never returns a failure.
//  - An arena has no lock.
#pragma once

#include "base/common.h"

#include <string.h>

// Limits the bytes that some arenas hold together.
typedef struct ArenaBudget {
    size_t remaining;
    void (*on_exhausted)(struct ArenaBudget *budget);  // Does not return. The arena is as it was before the request.
} ArenaBudget;

typedef struct Arena {
    char *top, *end;  // The free part of the current chunk.
    struct ArenaChunk *chunks;
    size_t size;          // The bytes that all chunks hold together.
    ArenaBudget *budget;  // Or NULL. It may be set while the arena is empty, and outlasts a release.
} Arena;

__attribute__((returns_nonnull)) void *arena_allocate_in_new_chunk(Arena *arena, size_t size);

static inline void *arena_allocate(Arena *arena, size_t size) {
    size = align_up(size, 8);
    if (UNLIKELY(size >= (size_t)(arena->end - arena->top))) return arena_allocate_in_new_chunk(arena, size);
    char *block = arena->top;
    arena->top += size;
    return memset(block, 0, size);
}

#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_strdup(Arena *arena, const char *string);
char *arena_strndup(Arena *arena, const char *string, size_t length);
PRINTF_LIKE(2) char *arena_format(Arena *arena, const char *format, ...);
void arena_release(Arena *arena);

// Declares an arena that is released when its scope ends.
#define ARENA_SCOPE(name) __attribute__((cleanup(arena_release))) Arena name = {0}
