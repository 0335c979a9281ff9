// ghash.c: the authenticator of GCM, computed as POLYVAL (RFC 8452, appendix A), which needs no bits reversed.
#include "compiler/leaves/leaves.h"

#include "compiler/leaves/x86_64/vectors.h"

// The blocks of a batch are multiplied by falling powers of the key, and reduced together.
enum { BLOCK_SIZE = sizeof(__m128i), BATCH = 8, MIN_BATCHED = 2 * BATCH };

// x^127 + x^126 + x^121 of the field's polynomial, whose other terms are x^128 and 1.
#define UPPER_TERMS UINT64_C(0xc200000000000000)

// With the sum of its halves, for Karatsuba's multiplication.
typedef struct {
    __m128i value, halves;
} Factor;

typedef struct {
    __m128i low, middle, high;
} Product;

static ALWAYS_INLINE Factor factor_of(__m128i value) { return (Factor){value, value ^ swap_halves(value)}; }

WITH_CLMUL static ALWAYS_INLINE void add_product(Product *sum, Factor left, Factor right) {
    sum->low ^= CLMUL(left.value, LOW_HALF, right.value, LOW_HALF);
    sum->high ^= CLMUL(left.value, HIGH_HALF, right.value, HIGH_HALF);
    sum->middle ^= CLMUL(left.halves, LOW_HALF, right.halves, LOW_HALF);
}

// Divides by x^128 in the field, 64 bits at a time.
WITH_CLMUL static ALWAYS_INLINE __m128i reduce(Product product) {
    __m128i middle = product.middle ^ product.low ^ product.high, terms = from_halves(0, UPPER_TERMS);
    middle ^= swap_halves(product.low) ^ CLMUL(product.low, LOW_HALF, terms, LOW_HALF);
    return product.high ^ swap_halves(middle) ^ CLMUL(middle, LOW_HALF, terms, LOW_HALF);
}

WITH_CLMUL static ALWAYS_INLINE __m128i multiply(__m128i left, Factor right) {
    Product product = {0};
    add_product(&product, factor_of(left), right);
    return reduce(product);
}

static __m128i times_x(uint64_t high, uint64_t low) {
    uint64_t overflow = (uint64_t)((int64_t)high >> 63);  // A mask: no branch may depend on the key.
    return from_halves((high << 1 | low >> 63) ^ (overflow & UPPER_TERMS), low << 1 ^ (overflow & 1));
}

static ALWAYS_INLINE __m128i block_at(const uint8_t *blocks, int index) {
    return reverse_bytes(load_128(blocks + index * BLOCK_SIZE));
}

// powers[n] is the key to the n + 1.
WITH_CLMUL static ALWAYS_INLINE __m128i add_batch(__m128i hash, const uint8_t *blocks, int count,
                                                  const Factor *powers) {
    Product sum = {0};
    for (int index = 1; index < count; index++)
        add_product(&sum, factor_of(block_at(blocks, index)), powers[count - 1 - index]);
    add_product(&sum, factor_of(hash ^ block_at(blocks, 0)), powers[count - 1]);
    return reduce(sum);
}

WITH_AVX2 static ALWAYS_INLINE __m128i sum_of_both(__m256i pair) {
    return _mm256_castsi256_si128(pair) ^ _mm256_extracti128_si256(pair, 1);
}

// Whole batches, two blocks at a time.
WITH_WIDE_CRYPTO static __m128i add_wide_batches(__m128i hash, const uint8_t *blocks, int batches,
                                                 const Factor *powers) {
    for (; batches > 0; batches--, blocks += BATCH * BLOCK_SIZE) {
        __m256i low = {0}, middle = {0}, high = {0};
#pragma GCC unroll 4
        for (int index = BATCH - 2; index >= 0; index -= 2) {
            const Factor *second = &powers[BATCH - 2 - index], *first = second + 1;
            __m256i pair = reverse_bytes_of_both(load_256(blocks + index * BLOCK_SIZE));
            if (index == 0) pair ^= _mm256_zextsi128_si256(hash);
            __m256i values = _mm256_set_m128i(second->value, first->value);
            low ^= WIDE_CLMUL(pair, values, LOW_HALF);
            high ^= WIDE_CLMUL(pair, values, HIGH_HALF);
            middle ^= WIDE_CLMUL(pair ^ _mm256_shuffle_epi32(pair, _MM_SHUFFLE(1, 0, 3, 2)),
                                 _mm256_set_m128i(second->halves, first->halves), LOW_HALF);
        }
        hash = reduce((Product){sum_of_both(low), sum_of_both(middle), sum_of_both(high)});
    }
    return hash;
}

// The library keeps the state and the key as two longs each, the more significant first.
WITH_CLMUL int32_t leaf_ghash_blocks(Object *bytes, int32_t start, int32_t count, Object *state, Object *key) {
    if ((uint32_t)count > INT32_MAX / BLOCK_SIZE || !is_valid_range(bytes, start, count * BLOCK_SIZE) ||
        !is_valid_range(state, 0, 2) || !is_valid_range(key, 0, 2))
        return LEAF_DECLINED;
    const uint8_t *blocks = bytes_at(bytes, start);
    __m128i hash = swap_halves(load_128(ARRAY_ELEMENTS(uint64_t, state)));
    Factor powers[BATCH];
    powers[0] = factor_of(times_x(ARRAY_ELEMENTS(uint64_t, key)[0], ARRAY_ELEMENTS(uint64_t, key)[1]));
    if (count >= MIN_BATCHED) {
        for (int index = 1; index < BATCH; index++)
            powers[index] = factor_of(multiply(powers[index / 2].value, powers[(index - 1) / 2]));
        if (cpu_has(CPU_WIDE_CRYPTO)) {
            hash = add_wide_batches(hash, blocks, count / BATCH, powers);
            blocks += (count - count % BATCH) * BLOCK_SIZE;
            count %= BATCH;
        }
        for (; count >= BATCH; count -= BATCH, blocks += BATCH * BLOCK_SIZE)
            hash = add_batch(hash, blocks, BATCH, powers);
        if (count) hash = add_batch(hash, blocks, count, powers);
    } else {
        for (int index = 0; index < count; index++) hash = multiply(hash ^ block_at(blocks, index), powers[0]);
    }
    store_128(ARRAY_ELEMENTS(uint64_t, state), swap_halves(hash));
    return 0;
}
