// checksums.c: CRC-32, CRC-32C and Adler-32.
//
// A CRC is a remainder of polynomials, so a block of the message can be folded into a later one by multiplying it with
// a power of x (Gopal and others, 2009). Bits are reflected: the first of the message is the lowest.
#include "compiler/leaves/leaves.h"

#include <string.h>

#include "compiler/leaves/x86_64/vectors.h"
#include "os/fault_guard.h"

enum { BLOCK_SIZE = sizeof(__m128i), LANES = 4, STRIDE = LANES * BLOCK_SIZE };
enum { WIDE_STRIDE = LANES * sizeof(__m256i), MIN_WIDE_SIZE = 4 * WIDE_STRIDE };

typedef struct {
    // To fold across n bits: x^(n + 32) and x^(n - 32) modulo the polynomial, in 33 bits.
    uint64_t across_wide_stride[2], across_stride[2], across_block[2];
    uint32_t (*add_word)(uint32_t remainder, uint64_t word);
    size_t min_folded_size;  // Below this, adding word after word is faster.
} Polynomial;

// Barrett's reduction: the quotient comes from x^95 divided by the polynomial.
WITH_CLMUL static inline uint32_t crc32_add_word(uint32_t remainder, uint64_t word) {
    __m128i constants = from_halves(0x1db710641, 0xb4e5b025f7011641);
    __m128i quotient = CLMUL(from_halves(0, word ^ remainder), LOW_HALF, constants, LOW_HALF);
    return (uint32_t)_mm_extract_epi32(CLMUL(quotient, LOW_HALF, constants, HIGH_HALF), 2);
}

static inline uint32_t crc32c_add_word(uint32_t remainder, uint64_t word) {
    return (uint32_t)_mm_crc32_u64(remainder, word);
}

static const Polynomial crc32 = {
    {0x1e88ef372, 0x14a7fe880}, {0x154442bd4, 0x1c6e41596}, {0x1751997d0, 0x0ccaa009e}, crc32_add_word, BLOCK_SIZE};
static const Polynomial crc32c = {
    {0x06992cea2, 0x00d3b6092}, {0x0740eef02, 0x09e4addf8}, {0x0f20c0dfe, 0x14cd00bd6}, crc32c_add_word, 2 * STRIDE};

WITH_CLMUL static ALWAYS_INLINE __m128i fold(__m128i block, const uint64_t powers[2], __m128i later) {
    return CLMUL(block, LOW_HALF, load_128(powers), LOW_HALF) ^ CLMUL(block, HIGH_HALF, load_128(powers), HIGH_HALF) ^
           later;
}

// One to seven bytes: zeros in front of a message change nothing.
WITH_CLMUL static ALWAYS_INLINE uint32_t add_bytes(const Polynomial *polynomial, uint64_t remainder, uint64_t bytes,
                                                   size_t count) {
    return polynomial->add_word(0, (bytes ^ remainder) << (64 - 8 * count)) ^ (uint32_t)(remainder >> 8 * count);
}

// Folds whole strides into one block, in lanes that do not wait for each other. `first` stands for the first block.
WITH_CLMUL static ALWAYS_INLINE __m128i fold_strides(const Polynomial *polynomial, __m128i first, const uint8_t *bytes,
                                                     size_t size) {
    __m128i lanes[LANES] = {first};
#pragma GCC unroll 4
    for (int lane = 1; lane < LANES; lane++) lanes[lane] = load_128(bytes + lane * BLOCK_SIZE);
    for (size_t index = STRIDE; index < size; index += STRIDE) {
#pragma GCC unroll 4
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = fold(lanes[lane], polynomial->across_stride, load_128(bytes + index + lane * BLOCK_SIZE));
    }
#pragma GCC unroll 4
    for (int lane = 1; lane < LANES; lane++) lanes[0] = fold(lanes[0], polynomial->across_block, lanes[lane]);
    return lanes[0];
}

// Toward higher bytes, by up to a block in either direction.
static ALWAYS_INLINE __m128i shift_bytes(__m128i block, ptrdiff_t distance) {
    __m128i sources = _mm_sub_epi8(reverse_bytes(REVERSING_ORDER), _mm_set1_epi8((char)distance));
    return _mm_shuffle_epi8(block, sources | _mm_cmpgt_epi8(sources, _mm_set1_epi8(BLOCK_SIZE - 1)));
}

// At least one block. The odd bytes come first, made up to a block by zeros in front, so that they take no branch.
WITH_CLMUL static ALWAYS_INLINE uint32_t add_blocks(const Polynomial *polynomial, uint32_t remainder,
                                                    const uint8_t *bytes, size_t size) {
    ptrdiff_t odd = (ptrdiff_t)(size % BLOCK_SIZE);
    __m128i before = from_halves(0, remainder), head = shift_bytes(load_128(bytes) ^ before, BLOCK_SIZE - odd);
    bytes += odd, size -= (size_t)odd;
    __m128i folded = fold(head, polynomial->across_block, load_128(bytes) ^ shift_bytes(before, -odd));
    size_t strided = align_down(size, STRIDE);
    if (strided) folded = fold_strides(polynomial, folded, bytes, strided);
    for (size_t index = MAXIMUM(strided, BLOCK_SIZE); index < size; index += BLOCK_SIZE)
        folded = fold(folded, polynomial->across_block, load_128(bytes + index));
    return polynomial->add_word(polynomial->add_word(0, (uint64_t)folded[0]), (uint64_t)folded[1]);
}

// Folds whole wide strides into one, which has the same remainder when started from 0.
WITH_WIDE_CRYPTO static void fold_wide_strides(const Polynomial *polynomial, uint32_t remainder, const uint8_t *bytes,
                                               size_t size, uint8_t folded[WIDE_STRIDE]) {
    __m256i powers = _mm256_broadcastsi128_si256(load_128(polynomial->across_wide_stride)), lanes[LANES];
#pragma GCC unroll 4
    for (int lane = 0; lane < LANES; lane++) lanes[lane] = load_256(bytes + lane * sizeof(__m256i));
    lanes[0] ^= (__m256i){remainder};
    for (size_t index = WIDE_STRIDE; index < size; index += WIDE_STRIDE) {
#pragma GCC unroll 4
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = WIDE_CLMUL(lanes[lane], powers, LOW_HALF) ^ WIDE_CLMUL(lanes[lane], powers, HIGH_HALF) ^
                          load_256(bytes + index + lane * sizeof(__m256i));
    }
#pragma GCC unroll 4
    for (int lane = 0; lane < LANES; lane++) _mm256_storeu_si256((__m256i *)folded + lane, lanes[lane]);
}

WITH_CLMUL static ALWAYS_INLINE uint32_t add_message(const Polynomial *polynomial, uint32_t remainder,
                                                     const uint8_t *bytes, size_t size) {
    if (size >= MIN_WIDE_SIZE && cpu_has(CPU_WIDE_CRYPTO)) {
        uint8_t folded[WIDE_STRIDE];
        fold_wide_strides(polynomial, remainder, bytes, align_down(size, WIDE_STRIDE), folded);
        remainder = add_blocks(polynomial, 0, folded, WIDE_STRIDE);
        bytes += align_down(size, WIDE_STRIDE);
        size %= WIDE_STRIDE;
    }
    if (size >= polynomial->min_folded_size) return add_blocks(polynomial, remainder, bytes, size);
    size_t done = 0;
    uint64_t word = 0;
    for (; size - done >= sizeof word; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        remainder = polynomial->add_word(remainder, word);
    }
    if (done == size) return remainder;
    for (size_t index = size; index > done;) word = word << 8 | bytes[--index];
    return add_bytes(polynomial, remainder, word, size - done);
}

WITH_CLMUL int32_t leaf_crc32_byte(uint32_t crc, uint32_t byte) { return (int32_t)~add_bytes(&crc32, ~crc, byte, 1); }

WITH_CLMUL static uint32_t update_crc32(uint32_t crc, const uint8_t *bytes, int32_t count) {
    return ~add_message(&crc32, ~crc, bytes, (size_t)count);
}

WITH_CLMUL static uint32_t update_crc32c(uint32_t remainder, const uint8_t *bytes, int32_t count) {
    return add_message(&crc32c, remainder, bytes, (size_t)count);
}

// ---- Adler-32 (RFC 1950) ----

// Within a run of this size, neither sum can overflow.
enum { ADLER_MODULUS = 65521, ADLER_RUN = 4096, ADLER_BATCH = sizeof(__m256i) };

// The second sum adds up every value of the first, so it counts each byte once for each from there to the end.
WITH_AVX2 static ALWAYS_INLINE void add_batches(uint32_t *first, uint32_t *second, const uint8_t *bytes, size_t size) {
    __m256i weights = _mm256_set_epi8(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23,
                                      24, 25, 26, 27, 28, 29, 30, 31, 32);
    __m256i zero = _mm256_setzero_si256(), sums = zero, earlier_sums = zero, weighted = zero;
    for (size_t index = 0; index < size; index += ADLER_BATCH) {
        __m256i batch = load_256(bytes + index), pairs = _mm256_maddubs_epi16(batch, weights);
        weighted = _mm256_add_epi32(weighted, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        earlier_sums = _mm256_add_epi32(earlier_sums, sums);
        sums = _mm256_add_epi32(sums, _mm256_sad_epu8(batch, zero));
    }
    *second += *first * (uint32_t)size + sum_of_words(earlier_sums) * ADLER_BATCH + sum_of_words(weighted);
    *first += sum_of_words(sums);
}

WITH_AVX2 static uint32_t update_adler32(uint32_t sums, const uint8_t *bytes, int32_t count) {
    uint32_t first = sums & UINT16_MAX, second = sums >> 16;
    for (const uint8_t *run = bytes; count > 0; run += ADLER_RUN, count -= ADLER_RUN) {
        size_t size = (size_t)MINIMUM(count, ADLER_RUN), batched = align_down(size, ADLER_BATCH);
        if (batched) add_batches(&first, &second, run, batched);
        for (size_t index = batched; index < size; index++) second += first += run[index];
        first %= ADLER_MODULUS;
        second %= ADLER_MODULUS;
    }
    return second << 16 | first;
}

// ---- In arrays ----

int32_t leaf_crc32_bytes(uint32_t crc, Object *bytes, int32_t start, int32_t count) {
    if (!is_valid_range(bytes, start, count)) return LEAF_DECLINED;
    return (int32_t)update_crc32(crc, bytes_at(bytes, start), count);
}

int32_t leaf_crc32c_bytes(uint32_t remainder, Object *bytes, int32_t start, int32_t end) {
    if (!is_valid_span(bytes, start, end)) return LEAF_DECLINED;
    return (int32_t)update_crc32c(remainder, bytes_at(bytes, start), end - start);
}

int32_t leaf_adler32_bytes(uint32_t sums, Object *bytes, int32_t start, int32_t count) {
    if (!is_valid_range(bytes, start, count)) return LEAF_DECLINED;
    return (int32_t)update_adler32(sums, bytes_at(bytes, start), count);
}

// ---- Outside the heap. After a fault in a truncated mapping, the method itself meets the same one, and throws. ----

typedef struct {
    uint32_t (*update)(uint32_t sum, const uint8_t *bytes, int32_t count);
    uint32_t sum;
    const uint8_t *bytes;
    int32_t count;
} Update;

static void run_update(void *context) {
    Update *update = context;
    update->sum = update->update(update->sum, update->bytes, update->count);
}

static int32_t update_guarded(Update update) {
    return update.count >= 0 && run_guarding_faults(run_update, &update) ? (int32_t)update.sum : LEAF_DECLINED;
}

int32_t leaf_crc32_memory(uint32_t crc, const uint8_t *memory, int32_t start, int32_t count) {
    return update_guarded((Update){update_crc32, crc, memory + start, count});
}

int32_t leaf_crc32c_memory(uint32_t remainder, const uint8_t *memory, int32_t start, int32_t end) {
    if (start < 0 || end < start) return LEAF_DECLINED;
    return update_guarded((Update){update_crc32c, remainder, memory + start, end - start});
}

int32_t leaf_adler32_memory(uint32_t sums, const uint8_t *memory, int32_t start, int32_t count) {
    return update_guarded((Update){update_adler32, sums, memory + start, count});
}
