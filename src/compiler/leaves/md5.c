// md5.c: the compression function of MD5 (RFC 1321).
#include "compiler/leaves/digests.h"

#include <string.h>

// The whole parts of 2^32 * |sin(step + 1)|.
static const uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};

static const uint8_t rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

// The order in which each round reads the block's words.
static const struct { uint8_t first, stride; } orders[4] = {{0, 1}, {1, 5}, {5, 3}, {0, 7}};

// Keeps the C compiler from reordering a sum.
static ALWAYS_INLINE uint32_t settled(uint32_t sum) {
    __asm__("" : "+r"(sum));
    return sum;
}

// Each step waits for `b`, which the last one made, so as little as possible is left to do once it arrives.
static ALWAYS_INLINE uint32_t add_mixture(uint32_t sum, int round, uint32_t b, uint32_t c, uint32_t d) {
    switch (round) {
    case 0: return settled(sum) + (d ^ (b & (c ^ d)));
    case 1: return settled(sum + (c & ~d)) + (b & d);
    case 2: return settled(sum) + (b ^ settled(c ^ d));
    default: return settled(sum) + (c ^ (b | ~d));
    }
}

void md5_compress(void *state, const uint8_t *blocks, size_t count) {
    uint32_t *hash = state;
    for (; count; count--, blocks += 64) {
        uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3];
#pragma GCC unroll 64
        for (int step = 0; step < 64; step++) {
            int round = step / 16, rotation = rotations[round][step % 4];
            uint32_t word;
            memcpy(&word, blocks + (orders[round].first + orders[round].stride * step) % 16 * 4, sizeof word);
            uint32_t sum = add_mixture(a + sines[step] + word, round, b, c, d);
            a = d, d = c, c = b;
            b += sum << rotation | sum >> (32 - rotation);
        }
        hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d;
    }
}
