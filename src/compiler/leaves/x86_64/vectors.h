// vectors.h: what the leaves that use SSE and AVX have in common. The VM is built for SSE4.2, which needs no test.
#pragma once

#include <immintrin.h>
#include <string.h>

#include "base/common.h"

#define WITH_AVX2 __attribute__((target("avx2")))
#define WITH_CLMUL __attribute__((target("pclmul")))
#define WITH_WIDE_CRYPTO __attribute__((target("avx2,aes,pclmul,vaes,vpclmulqdq")))

// The carry-less product of one 64-bit half of each vector.
enum { LOW_HALF, HIGH_HALF };
#define CLMUL(left, left_half, right, right_half) _mm_clmulepi64_si128(left, right, (left_half) | (right_half) << 4)
// The same for each of two pairs of blocks, with equal halves.
#define WIDE_CLMUL(left, right, half) _mm256_clmulepi64_epi128(left, right, (half) | (half) << 4)

static ALWAYS_INLINE __m128i load_32(const void *address) {
    int32_t word;
    memcpy(&word, address, sizeof word);
    return _mm_cvtsi32_si128(word);
}

static ALWAYS_INLINE void store_32(void *address, __m128i value) {
    memcpy(address, &(int32_t){_mm_cvtsi128_si32(value)}, sizeof(int32_t));
}

static ALWAYS_INLINE __m128i load_64(const void *address) { return _mm_loadl_epi64(address); }
static ALWAYS_INLINE __m128i load_128(const void *address) { return _mm_loadu_si128(address); }
static ALWAYS_INLINE void store_128(void *address, __m128i value) { _mm_storeu_si128(address, value); }
WITH_AVX2 static ALWAYS_INLINE __m256i load_256(const void *address) { return _mm256_loadu_si256(address); }

static ALWAYS_INLINE __m128i from_halves(uint64_t high, uint64_t low) {
    return _mm_set_epi64x((int64_t)high, (int64_t)low);
}

static ALWAYS_INLINE __m128i swap_halves(__m128i value) { return _mm_shuffle_epi32(value, _MM_SHUFFLE(1, 0, 3, 2)); }

#define REVERSING_ORDER _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)

static ALWAYS_INLINE __m128i reverse_bytes(__m128i value) { return _mm_shuffle_epi8(value, REVERSING_ORDER); }

WITH_AVX2 static ALWAYS_INLINE __m256i reverse_bytes_of_both(__m256i blocks) {
    return _mm256_shuffle_epi8(blocks, _mm256_broadcastsi128_si256(REVERSING_ORDER));
}

static ALWAYS_INLINE __m128i reverse_bytes_of_words(__m128i value) {
    return _mm_shuffle_epi8(value, _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

WITH_AVX2 static ALWAYS_INLINE uint32_t sum_of_words(__m256i words) {
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    sum = _mm_add_epi32(sum, swap_halves(sum));
    return (uint32_t)_mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_srli_epi64(sum, 32)));
}
