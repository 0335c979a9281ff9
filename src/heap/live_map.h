// live_map.h: a bit for each word of the heap that a live object covers.
//
// With the number of live bytes before each block of 64 words, the bits give the address to which sliding takes any
// object. So compaction needs no room in headers, and one pass. Both lie together, to cost one cache miss.
//
// Invariant: outside a full collection or a verification the map is clear, and takes no memory.
#pragma once

#include "heap/space.h"

enum { LIVE_BLOCK_WORDS = 64, LIVE_BLOCK_SIZE = LIVE_BLOCK_WORDS * OBJECT_ALIGNMENT };

typedef struct LiveBlock {
    uint64_t bits;
    size_t live_before;
} LiveBlock;

// Biased, so that an address needs only a shift.
extern LiveBlock *live_blocks;

// The map covers the used part of each space, as it is at opening.
void live_map_open(void);
void live_map_close(void);

static ALWAYS_INLINE LiveBlock *live_block(const void *address) {
    return &live_blocks[(uintptr_t)address / LIVE_BLOCK_SIZE];
}

static ALWAYS_INLINE size_t live_bit_index(const void *address) {
    return (uintptr_t)address / OBJECT_ALIGNMENT % LIVE_BLOCK_WORDS;
}

static ALWAYS_INLINE bool live_map_test(const void *address) {
    return live_block(address)->bits >> live_bit_index(address) & 1;
}

static ALWAYS_INLINE void live_map_set(const void *address) {
    live_block(address)->bits |= UINT64_C(1) << live_bit_index(address);
}

static ALWAYS_INLINE void live_map_set_range(const void *start, size_t size) {
    const char *last_word = (const char *)start + size - OBJECT_ALIGNMENT;
    LiveBlock *block = live_block(start), *last = live_block(last_word);
    uint64_t bits = UINT64_MAX << live_bit_index(start);
    for (; block != last; bits = UINT64_MAX) block++->bits |= bits;
    block->bits |= bits & UINT64_MAX >> (LIVE_BLOCK_WORDS - 1 - live_bit_index(last_word));
}

// The first word in [address, end) that is live, or dead, as asked; or `end`.
static ALWAYS_INLINE char *live_map_find(char *address, char *end, bool live) {
    while (address < end) {
        uint64_t bits = live_block(address)->bits;
        bits = (live ? bits : ~bits) >> live_bit_index(address);
        if (bits) return MINIMUM(address + __builtin_ctzll(bits) * OBJECT_ALIGNMENT, end);
        address = (char *)align_down((uintptr_t)address + LIVE_BLOCK_SIZE, LIVE_BLOCK_SIZE);
    }
    return end;
}

// Fills `live_before` for a space that has `live_bytes` below it, and returns that number with the space's own.
size_t live_map_count(const Space *space, size_t live_bytes);

// The live bytes in the heap below a live object, once every space has been counted.
static ALWAYS_INLINE size_t live_bytes_before(const void *address) {
    const LiveBlock *block = live_block(address);
    uint64_t earlier = block->bits & ((UINT64_C(1) << live_bit_index(address)) - 1);
    return block->live_before + (size_t)__builtin_popcountll(earlier) * OBJECT_ALIGNMENT;
}
