// vector.h: typed growable arrays.
//
//     typedef VECTOR(Block *) BlockVector;
//     BlockVector blocks = {0};                // On the C heap; end with VECTOR_FREE.
//     BlockVector blocks = {.arena = &arena};  // Dies with the arena.
//     VECTOR_PUSH(&blocks, block);
//     VECTOR_FOR_EACH(&blocks, each) visit(*each);
//
// Invariants:
//  - Growing moves the items, so pointers into a vector are stale after any addition.
//  - The macros take the vector's address and may evaluate it several times; other arguments are evaluated once.
#pragma once

#include "base/arena.h"
#include "base/memory.h"

#define VECTOR(type)              \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
        Arena *arena;             \
    }

// Returns storage for at least `needed` items that starts with the old ones, and updates *capacity.
__attribute__((returns_nonnull)) void *vector_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size,
                                                   Arena *arena);

#define VECTOR_RESERVE(vector, needed)                                                                                \
    do {                                                                                                              \
        size_t needed_ = (needed);                                                                                    \
        if (UNLIKELY(needed_ > (vector)->capacity))                                                                   \
            (vector)->items =                                                                                         \
                vector_grow((vector)->items, &(vector)->capacity, needed_, sizeof *(vector)->items, (vector)->arena); \
    } while (0)

// The item is the rest of the arguments, so that it can be a compound literal.
#define VECTOR_PUSH(vector, ...)                              \
    do {                                                      \
        __typeof__(*(vector)->items) pushed_ = (__VA_ARGS__); \
        VECTOR_RESERVE(vector, (size_t)(vector)->count + 1);  \
        (vector)->items[(vector)->count++] = pushed_;         \
    } while (0)

#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

// New items are zero.
#define VECTOR_RESIZE(vector, new_count)                                                                        \
    do {                                                                                                        \
        uint32_t count_ = (new_count);                                                                          \
        VECTOR_RESERVE(vector, count_);                                                                         \
        if (count_ > (vector)->count)                                                                           \
            memset((vector)->items + (vector)->count, 0, (count_ - (vector)->count) * sizeof *(vector)->items); \
        (vector)->count = count_;                                                                               \
    } while (0)

#define VECTOR_INSERT(vector, index, ...)                                \
    do {                                                                 \
        uint32_t index_ = (index);                                       \
        __typeof__(*(vector)->items) inserted_ = (__VA_ARGS__);          \
        VECTOR_RESERVE(vector, (size_t)(vector)->count + 1);             \
        memmove((vector)->items + index_ + 1, (vector)->items + index_,  \
                ((vector)->count++ - index_) * sizeof *(vector)->items); \
        (vector)->items[index_] = inserted_;                             \
    } while (0)

// Keeps the order of the other items.
#define VECTOR_REMOVE(vector, index)                                     \
    do {                                                                 \
        uint32_t index_ = (index);                                       \
        memmove((vector)->items + index_, (vector)->items + index_ + 1,  \
                (--(vector)->count - index_) * sizeof *(vector)->items); \
    } while (0)

// Fills the gap with the last item.
#define VECTOR_SWAP_REMOVE(vector, index)             \
    do {                                              \
        uint32_t index_ = (index);                    \
        (vector)->items[index_] = VECTOR_POP(vector); \
    } while (0)

// Declares `each` as a pointer to one item after another. The body must not add to the vector.
#define VECTOR_FOR_EACH(vector, each) \
    for (__typeof__(&*(vector)->items) each = (vector)->items; each != (vector)->items + (vector)->count; each++)

#define VECTOR_FREE(vector)                                     \
    do {                                                        \
        if (!(vector)->arena) free_with_pages((vector)->items); \
        (vector)->items = NULL;                                 \
        (vector)->count = (vector)->capacity = 0;               \
    } while (0)
