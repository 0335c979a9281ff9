// sha.c: the compression functions of SHA-1 and SHA-256 (FIPS 180-4), with the processor's SHA extensions.
//
// Both work in groups of four rounds, and keep the last sixteen words of the schedule in four vectors.
#include "compiler/leaves/digests.h"

#include "compiler/leaves/x86_64/vectors.h"

#define WITH_SHA __attribute__((target("sha")))

enum { BLOCK_SIZE = 64, REVERSED_WORDS = _MM_SHUFFLE(0, 1, 2, 3) };

// The part of the schedule that the group `age` groups before this one used.
#define EARLIER(age) schedule[(group + 4 - (age)) % 4]

// The instruction takes its choice of function as an immediate.
WITH_SHA static ALWAYS_INLINE __m128i sha1_rounds(__m128i abcd, __m128i words, int function) {
    switch (function) {
    case 0: return _mm_sha1rnds4_epu32(abcd, words, 0);
    case 1: return _mm_sha1rnds4_epu32(abcd, words, 1);
    case 2: return _mm_sha1rnds4_epu32(abcd, words, 2);
    default: return _mm_sha1rnds4_epu32(abcd, words, 3);
    }
}

WITH_SHA void sha1_compress(void *state, const uint8_t *blocks, size_t count) {
    int32_t *hash = state;
    __m128i abcd = _mm_shuffle_epi32(load_128(hash), REVERSED_WORDS), e = _mm_set_epi32(hash[4], 0, 0, 0);
    for (; count; count--, blocks += BLOCK_SIZE) {
        __m128i schedule[4], initial = abcd, previous = abcd;
#pragma GCC unroll 20
        for (int group = 0; group < 20; group++) {
            __m128i words =
                group < 4 ? reverse_bytes(load_128(blocks + 16 * group))
                          : _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(EARLIER(4), EARLIER(3)) ^ EARLIER(2), EARLIER(1));
            schedule[group % 4] = words;
            words = group ? _mm_sha1nexte_epu32(previous, words) : _mm_add_epi32(e, words);
            previous = abcd;
            abcd = sha1_rounds(abcd, words, group / 5);
        }
        e = _mm_sha1nexte_epu32(previous, e);
        abcd = _mm_add_epi32(abcd, initial);
    }
    store_128(hash, _mm_shuffle_epi32(abcd, REVERSED_WORDS));
    hash[4] = _mm_extract_epi32(e, 3);
}

// The fractional parts of the cube roots of the first primes.
static const uint32_t cube_roots[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

// Vectors are named by their words, from the highest to the lowest.
WITH_SHA void sha256_compress(void *state, const uint8_t *blocks, size_t count) {
    uint32_t *hash = state;
    __m128i dcba = load_128(hash), hgfe = load_128(hash + 4);
    __m128i abef = _mm_shuffle_epi32(_mm_unpacklo_epi64(dcba, hgfe), REVERSED_WORDS);
    __m128i cdgh = _mm_shuffle_epi32(_mm_unpackhi_epi64(dcba, hgfe), REVERSED_WORDS);
    for (; count; count--, blocks += BLOCK_SIZE) {
        __m128i schedule[4], initial_abef = abef, initial_cdgh = cdgh;
#pragma GCC unroll 16
        for (int group = 0; group < 16; group++) {
            __m128i words = group < 4 ? reverse_bytes_of_words(load_128(blocks + 16 * group))
                                      : _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(EARLIER(4), EARLIER(3)),
                                                                           _mm_alignr_epi8(EARLIER(1), EARLIER(2), 4)),
                                                             EARLIER(1));
            schedule[group % 4] = words;
            words = _mm_add_epi32(words, load_128(cube_roots + 4 * group));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, words);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, swap_halves(words));
        }
        abef = _mm_add_epi32(abef, initial_abef);
        cdgh = _mm_add_epi32(cdgh, initial_cdgh);
    }
    __m128i feba = _mm_shuffle_epi32(abef, REVERSED_WORDS), hgdc = _mm_shuffle_epi32(cdgh, REVERSED_WORDS);
    store_128(hash, _mm_unpacklo_epi64(feba, hgdc));
    store_128(hash + 4, _mm_unpackhi_epi64(feba, hgdc));
}
