#include "base/arena.h"

#include "base/memory.h"
#include "base/text.h"

// The largest stays below the size at which malloc maps memory, which would cost page faults for every arena.
#define SMALLEST_CHUNK (2 * KB)
#define LARGEST_CHUNK (64 * KB)

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    char bytes[];
} ArenaChunk;

static char *add_chunk(Arena *arena, size_t size) {
    ArenaBudget *budget = arena->budget;
    if (budget && size > budget->remaining) budget->on_exhausted(budget);
    if (budget) budget->remaining -= size;
    ArenaChunk *chunk = checked_malloc(sizeof(ArenaChunk) + size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->size += size;
    return chunk->bytes;
}

void *arena_allocate_in_new_chunk(Arena *arena, size_t size) {
    size_t chunk_size = MINIMUM(MAXIMUM(arena->size, SMALLEST_CHUNK), LARGEST_CHUNK);
    // A large block gets a chunk to itself, and the current chunk keeps serving small ones.
    if (size > chunk_size / 4) return memset(add_chunk(arena, size), 0, size);
    char *block = add_chunk(arena, chunk_size);
    arena->top = block + size;
    arena->end = block + chunk_size;
    return memset(block, 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *block = arena_allocate(arena, size);
    return size ? memcpy(block, bytes, size) : block;
}

char *arena_strdup(Arena *arena, const char *string) { return arena_strndup(arena, string, strlen(string)); }

char *arena_strndup(Arena *arena, const char *string, size_t length) {
    return memcpy(arena_allocate(arena, length + 1), string, length);
}

char *arena_format(Arena *arena, const char *format, ...) {
    TEXT_SCOPE(text);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text_string(&text));
}

void arena_release(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    if (arena->budget) arena->budget->remaining += arena->size;
    *arena = (Arena){.budget = arena->budget};
}
