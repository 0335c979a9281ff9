// sort.c: Arrays.sort for ints, longs, floats and doubles: a quicksort that never branches on a comparison.
//
// It stands for the library's recursive method, which has no NaN or negative zero left to deal with. That method keeps
// what it does better, which is merging runs, and splits what is too long for a leaf. Sizes here are in bytes.
//
// Invariant: every position comes from counting, so a thread that changes the array meanwhile can spoil only its
// contents.
#include "compiler/leaves/leaves.h"

#include "compiler/leaves/x86_64/vectors.h"

// The functions that take one of these are inlined, so that it is a constant.
typedef enum { INTS, FLOATS, LONGS, DOUBLES } Keys;

enum { VECTOR = sizeof(__m256i), LANES = VECTOR / sizeof(int32_t), BLOCK = 4 * VECTOR, MAX_RANKED_VECTORS = 6 };
enum { MAX_INSERTED_LENGTH = 7, FEWEST_SAMPLES = 3, MOST_SAMPLES = 11 };
enum { MAX_LENGTH = 1 << 20, MAX_PARALLEL_LENGTH = 1 << 16, MIN_MERGED_LENGTH = 64, MIN_RUN_LENGTH = 16 };

static ALWAYS_INLINE size_t key_size(Keys keys) { return keys >= LONGS ? sizeof(int64_t) : sizeof(int32_t); }
static ALWAYS_INLINE size_t ranked_vectors(Keys keys) { return keys >= LONGS ? MAX_RANKED_VECTORS : 4; }

WITH_AVX2 static ALWAYS_INLINE __m256i broadcast(Keys keys, const char *key) {
    return keys >= LONGS ? _mm256_broadcastq_epi64(load_64(key)) : _mm256_broadcastd_epi32(load_32(key));
}

WITH_AVX2 static ALWAYS_INLINE void store_key(Keys keys, char *place, __m256i key) {
    if (keys >= LONGS)
        _mm_storeu_si64(place, _mm256_castsi256_si128(key));
    else
        store_32(place, _mm256_castsi256_si128(key));
}

// All ones where it holds.
WITH_AVX2 static ALWAYS_INLINE __m256i greater(Keys keys, __m256i left, __m256i right) {
    switch (keys) {
    case INTS: return _mm256_cmpgt_epi32(left, right);
    case LONGS: return _mm256_cmpgt_epi64(left, right);
    case FLOATS: return (__m256i)_mm256_cmp_ps((__m256)left, (__m256)right, _CMP_GT_OQ);
    default: return (__m256i)_mm256_cmp_pd((__m256d)left, (__m256d)right, _CMP_GT_OQ);
    }
}

// A bit for each lane of four bytes, so two for a wide key.
WITH_AVX2 static ALWAYS_INLINE unsigned lanes_of(__m256i truths) {
    return (unsigned)_mm256_movemask_ps((__m256)truths);
}

// ---- A few keys ----

// Each key sinks all the way, leaving the greater of two behind at each step.
WITH_AVX2 static ALWAYS_INLINE void sort_by_insertion(Keys keys, char *start, size_t size) {
    for (char *next = start + key_size(keys); next < start + size; next += key_size(keys)) {
        __m256i sinking = broadcast(keys, next);
        for (char *place = next; place > start; place -= key_size(keys)) {
            __m256i other = broadcast(keys, place - key_size(keys)), swaps = greater(keys, other, sinking);
            store_key(keys, place, _mm256_blendv_epi8(sinking, other, swaps));
            sinking = _mm256_blendv_epi8(other, sinking, swaps);
        }
        store_key(keys, start, sinking);
    }
}

// A key's place is the number of smaller ones, plus the number of equal ones that were placed before it.
WITH_AVX2 static ALWAYS_INLINE void sort_by_rank(Keys keys, const __m256i *source, char *target, size_t size) {
    __m256i ranks[MAX_RANKED_VECTORS] = {0};
    for (size_t offset = 0; offset < size; offset += key_size(keys)) {
        __m256i key = broadcast(keys, (const char *)source + offset);
#pragma GCC unroll 6
        for (size_t index = 0; index < ranked_vectors(keys); index++)
            ranks[index] = _mm256_sub_epi32(ranks[index], greater(keys, source[index], key));
    }
    uint8_t placed[LANES * MAX_RANKED_VECTORS] = {0};
    for (size_t offset = 0; offset < size; offset += key_size(keys)) {
        size_t rank = ((const uint8_t *)ranks)[offset];
        memcpy(target + (rank + placed[rank]++) * key_size(keys), (const char *)source + offset, key_size(keys));
    }
}

// The median of evenly spaced samples.
WITH_AVX2 static ALWAYS_INLINE __m256i choose_pivot(Keys keys, const char *start, size_t size) {
    char samples[MOST_SAMPLES * sizeof(int64_t)];
    size_t count = size < 16 * BLOCK ? FEWEST_SAMPLES : MOST_SAMPLES;
    size_t step = align_down(count == FEWEST_SAMPLES ? size / FEWEST_SAMPLES : size / MOST_SAMPLES, key_size(keys));
    start += align_down(step / 2, key_size(keys));
    for (size_t index = 0; index < count; index++)
        memcpy(samples + index * key_size(keys), start + index * step, key_size(keys));
    sort_by_insertion(keys, samples, count * key_size(keys));
    return broadcast(keys, samples + count / 2 * key_size(keys));
}

// ---- Partitioning ----

// For each set of lanes, the order that puts those last and the others first, in four bits for each position.
#define PLACE(set, lane)                                             \
    ((set) >> (lane)&1 ? LANES - __builtin_popcount((set) >> (lane)) \
                       : (lane)-__builtin_popcount((set) & ((1 << (lane)) - 1)))
#define LANE(set, lane) ((uint32_t)(lane) << 4 * PLACE(set, lane))
#define ORDER(set) \
    LANE(set, 1) | LANE(set, 2) | LANE(set, 3) | LANE(set, 4) | LANE(set, 5) | LANE(set, 6) | LANE(set, 7)
#define ORDERS_4(set) ORDER(set), ORDER((set) + 1), ORDER((set) + 2), ORDER((set) + 3)
#define ORDERS_16(set) ORDERS_4(set), ORDERS_4((set) + 4), ORDERS_4((set) + 8), ORDERS_4((set) + 12)
#define ORDERS_64(set) ORDERS_16(set), ORDERS_16((set) + 16), ORDERS_16((set) + 32), ORDERS_16((set) + 48)
static const uint32_t orders[1 << LANES] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};

typedef struct {
    char *low, *high;  // What lies outside these is done.
    __m256i pivot;
    bool equal_go_high;
} Partition;

// Sends the first `size` bytes of the vector to both ends. It is stored whole at each, so each needs that much room.
WITH_AVX2 static ALWAYS_INLINE void distribute(Keys keys, Partition *partition, __m256i vector, size_t size) {
    unsigned high = partition->equal_go_high ? ~lanes_of(greater(keys, partition->pivot, vector))
                                             : lanes_of(greater(keys, vector, partition->pivot));
    high &= (1u << size / sizeof(int32_t)) - 1;
    __m256i order =
        _mm256_srlv_epi32(_mm256_set1_epi32((int32_t)orders[high]), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    vector = _mm256_permutevar8x32_epi32(vector, order);
    _mm256_storeu_si256((__m256i *)partition->low, vector);
    _mm256_storeu_si256((__m256i *)(partition->high - VECTOR), vector);
    size_t high_size = (size_t)__builtin_popcount(high) * sizeof(int32_t);
    partition->low += size - high_size;
    partition->high -= high_size;
}

// Setting a block aside from each end makes room there, and the next is always read where less of that is left.
// Returns where the high keys begin.
WITH_AVX2 static ALWAYS_INLINE char *partition_keys(Keys keys, Partition partition) {
    char aside[3 * BLOCK + VECTOR], *unread = partition.low, *unread_end = partition.high;
    size_t size = 0;
    if (unread_end - unread >= 3 * BLOCK) {
        memcpy(aside, unread, BLOCK);
        memcpy(aside + BLOCK, unread_end -= BLOCK, BLOCK);
        for (size = 2 * BLOCK, unread += BLOCK; unread_end - unread >= BLOCK;) {
            bool takes_low = unread - partition.low <= partition.high - unread_end;
            __m256i block[BLOCK / VECTOR];
            const char *next = takes_low ? (unread += BLOCK) - BLOCK : (unread_end -= BLOCK);
#pragma GCC unroll 4
            for (size_t index = 0; index < COUNT_OF(block); index++) block[index] = load_256(next + index * VECTOR);
#pragma GCC unroll 4
            for (size_t index = 0; index < COUNT_OF(block); index++) distribute(keys, &partition, block[index], VECTOR);
        }
    }
    memcpy(aside + size, unread, (size_t)(unread_end - unread));
    size += (size_t)(unread_end - unread);
    // The odd keys go first. Then the last two stores coincide, and no earlier ones overlap.
    distribute(keys, &partition, load_256(aside + align_down(size, VECTOR)), size % VECTOR);
    for (size_t offset = 0; offset + VECTOR <= size; offset += VECTOR)
        distribute(keys, &partition, load_256(aside + offset), VECTOR);
    return partition.low;
}

// ---- The whole ----

typedef struct {
    char *start, *end;
    int splits_left;
} Part;

// Gives up on keys that make the pivots bad again and again. The library has a remedy for those.
WITH_AVX2 static ALWAYS_INLINE bool sort_parts(Keys keys, Part part) {
    Part waiting[32];  // Each is at least as large as all that follow it together.
    for (int count = 0;;) {
        size_t size = (size_t)(part.end - part.start);
        if (size <= ranked_vectors(keys) * VECTOR) {
            __m256i few[MAX_RANKED_VECTORS] = {0};
            sort_by_rank(keys, memcpy(few, part.start, size), part.start, size);
            if (!count) return true;
            part = waiting[--count];
            continue;
        }
        if (part.splits_left-- == 0) return false;
        __m256i pivot = choose_pivot(keys, part.start, size);
        char *middle = partition_keys(keys, (Partition){part.start, part.end, pivot, false});
        if (middle == part.end) {  // The pivot is the largest key, and those that equal it need no more sorting.
            part.end = partition_keys(keys, (Partition){part.start, part.end, pivot, true});
            continue;
        }
        Part *larger = &waiting[count++];
        *larger = part;
        if (middle - part.start < part.end - middle)
            larger->start = part.end = middle;
        else
            larger->end = part.start = middle;
    }
}

WITH_AVX2 static ALWAYS_INLINE bool begins_with_run(Keys keys, const char *start) {
    unsigned falls = 0, rises = 0;
    for (size_t offset = 0; offset < MIN_RUN_LENGTH * key_size(keys); offset += VECTOR) {
        __m256i first = load_256(start + offset), second = load_256(start + offset + key_size(keys));
        falls |= lanes_of(greater(keys, first, second));
        rises |= lanes_of(greater(keys, second, first));
    }
    return !falls || !rises;
}

WITH_AVX2 static ALWAYS_INLINE int32_t sort(Keys keys, const Object *sorter, Object *array, int32_t start,
                                            int32_t end) {
    if (!is_valid_span(array, start, end) || end - start > (sorter ? MAX_PARALLEL_LENGTH : MAX_LENGTH))
        return LEAF_DECLINED;
    char *elements = (char *)array + array_base_for(key_size(keys));
    Part all = {elements + (size_t)start * key_size(keys), elements + (size_t)end * key_size(keys),
                .splits_left = 2 * (32 - __builtin_clz((uint32_t)(end - start) | 1))};
    if (end - start <= MAX_INSERTED_LENGTH) {
        sort_by_insertion(keys, all.start, (size_t)(all.end - all.start));
        return 0;
    }
    if (end - start >= MIN_MERGED_LENGTH && begins_with_run(keys, all.start)) return LEAF_DECLINED;
    return sort_parts(keys, all) ? 0 : LEAF_DECLINED;
}

WITH_AVX2 int32_t leaf_sort_ints(Object *sorter, Object *array, int32_t depth, int32_t start, int32_t end) {
    return sort(INTS, sorter, array, start, end);
}

WITH_AVX2 int32_t leaf_sort_longs(Object *sorter, Object *array, int32_t depth, int32_t start, int32_t end) {
    return sort(LONGS, sorter, array, start, end);
}

WITH_AVX2 int32_t leaf_sort_floats(Object *sorter, Object *array, int32_t depth, int32_t start, int32_t end) {
    return sort(FLOATS, sorter, array, start, end);
}

WITH_AVX2 int32_t leaf_sort_doubles(Object *sorter, Object *array, int32_t depth, int32_t start, int32_t end) {
    return sort(DOUBLES, sorter, array, start, end);
}
