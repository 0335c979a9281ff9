// aes.c: AES with the processor's instructions, by the block and in the ECB, CTR and CBC modes.
#include "compiler/leaves/leaves.h"

#include "compiler/leaves/x86_64/vectors.h"
#include "heap/access.h"

#define WITH_AES __attribute__((target("aes")))

// Independent blocks go through the rounds in batches, to hide the instructions' latency.
enum { BLOCK_SIZE = sizeof(__m128i), BATCH = 8, BATCH_SIZE = BATCH * BLOCK_SIZE, MIN_ROUNDS = 10, MAX_ROUNDS = 14 };
#define FOR_EACH_BLOCK(index, count) _Pragma("GCC unroll 8") for (int index = 0; index < (count); index++)

typedef enum { ENCRYPT, DECRYPT } Direction;

typedef struct {
    int rounds;
    __m128i keys[MAX_ROUNDS + 1];  // In the order of their use.
} Schedule;

// The library holds round keys as big-endian words and, for decryption, puts the last one first.
static ALWAYS_INLINE bool load_schedule(Schedule *schedule, const Object *cipher, Direction direction) {
    bool is_aes =
        cipher && selected_intrinsic(cipher, intrinsic_members.cipher_encrypt_block) == INTRINSIC_AES_ENCRYPT_BLOCK;
    Object *words = is_aes ? load_reference(cipher, intrinsic_members.aes_round_keys) : NULL;
    int rounds = schedule->rounds = words ? array_length(words) / 4 - 1 : 0;
    if (rounds < MIN_ROUNDS || rounds > MAX_ROUNDS) return false;
    for (int index = 0; index <= rounds; index++) {
        int round = direction == ENCRYPT ? index : index ? index - 1 : rounds;
        schedule->keys[round] = reverse_bytes_of_words(load_128(ARRAY_ELEMENTS(uint32_t, words) + 4 * index));
    }
    return true;
}

WITH_AES static ALWAYS_INLINE void transform(__m128i *blocks, int count, const Schedule *schedule,
                                             Direction direction) {
    FOR_EACH_BLOCK(index, count) blocks[index] ^= schedule->keys[0];
    for (int round = 1; round < schedule->rounds; round++) {
        __m128i key = schedule->keys[round];
        FOR_EACH_BLOCK(index, count) {
            blocks[index] =
                direction == ENCRYPT ? _mm_aesenc_si128(blocks[index], key) : _mm_aesdec_si128(blocks[index], key);
        }
    }
    __m128i key = schedule->keys[schedule->rounds];
    FOR_EACH_BLOCK(index, count) {
        blocks[index] =
            direction == ENCRYPT ? _mm_aesenclast_si128(blocks[index], key) : _mm_aesdeclast_si128(blocks[index], key);
    }
}

// Output that runs into input not yet read would make the result depend on the size of a batch.
static bool can_transfer(const Object *input, int32_t start, const Object *output, int32_t output_start, int32_t size) {
    return is_valid_range(input, start, size) && is_valid_range(output, output_start, size) &&
           (input != output || output_start <= start || output_start - start >= size);
}

// The bytes of an array of one block, in a field; or NULL.
static uint8_t *block_in_field(const Object *holder, uint32_t offset) {
    Object *array = load_reference(holder, offset);
    return array && array_length(array) == BLOCK_SIZE ? bytes_at(array, 0) : NULL;
}

// ---- Independent blocks ----

WITH_AES static ALWAYS_INLINE void transform_to(const uint8_t *from, uint8_t *to, int count, const Schedule *schedule,
                                                Direction direction) {
    __m128i blocks[BATCH];
    FOR_EACH_BLOCK(index, count) blocks[index] = load_128(from + index * BLOCK_SIZE);
    transform(blocks, count, schedule, direction);
    FOR_EACH_BLOCK(index, count) store_128(to + index * BLOCK_SIZE, blocks[index]);
}

WITH_AES static ALWAYS_INLINE int32_t transform_each(Object *cipher, Object *input, int32_t start, int32_t size,
                                                     Object *output, int32_t output_start, Direction direction) {
    Schedule schedule;
    if (size % BLOCK_SIZE || !can_transfer(input, start, output, output_start, size) ||
        !load_schedule(&schedule, cipher, direction))
        return LEAF_DECLINED;
    int32_t done = 0;
    uint8_t *from = bytes_at(input, start), *to = bytes_at(output, output_start);
    for (; size - done >= BATCH_SIZE; done += BATCH_SIZE)
        transform_to(from + done, to + done, BATCH, &schedule, direction);
    for (; done < size; done += BLOCK_SIZE) transform_to(from + done, to + done, 1, &schedule, direction);
    return size;
}

WITH_AES int32_t leaf_aes_encrypt_block(Object *cipher, Object *input, int32_t start, Object *output,
                                        int32_t output_start) {
    return transform_each(cipher, input, start, BLOCK_SIZE, output, output_start, ENCRYPT);
}

WITH_AES int32_t leaf_aes_decrypt_block(Object *cipher, Object *input, int32_t start, Object *output,
                                        int32_t output_start) {
    return transform_each(cipher, input, start, BLOCK_SIZE, output, output_start, DECRYPT);
}

WITH_AES int32_t leaf_ecb_encrypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                                  int32_t output_start) {
    Object *cipher = load_reference(mode, intrinsic_members.ecb_cipher);
    return transform_each(cipher, input, start, size, output, output_start, ENCRYPT);
}

WITH_AES int32_t leaf_ecb_decrypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                                  int32_t output_start) {
    Object *cipher = load_reference(mode, intrinsic_members.ecb_cipher);
    return transform_each(cipher, input, start, size, output, output_start, DECRYPT);
}

// ---- Counter mode ----

// Makes `count` blocks of key stream and advances the counter, whose low half may wrap only after the last of them.
WITH_AES static ALWAYS_INLINE void make_key_stream(__m128i *blocks, int count, __m128i *counter,
                                                   const Schedule *schedule) {
    FOR_EACH_BLOCK(index, count) {
        blocks[index] = reverse_bytes(*counter);
        *counter = _mm_add_epi64(*counter, from_halves(0, 1));
    }
    if (UNLIKELY(!(*counter)[LOW_HALF])) *counter = _mm_add_epi64(*counter, from_halves(1, 0));
    transform(blocks, count, schedule, ENCRYPT);
}

WITH_AES static ALWAYS_INLINE void crypt_blocks(const uint8_t *from, uint8_t *to, int count, __m128i *counter,
                                                const Schedule *schedule) {
    __m128i blocks[BATCH];
    make_key_stream(blocks, count, counter, schedule);
    FOR_EACH_BLOCK(index, count) {
        store_128(to + index * BLOCK_SIZE, load_128(from + index * BLOCK_SIZE) ^ blocks[index]);
    }
}

// Takes two blocks at a time, for as many whole batches as there are before the counter's low half wraps. Returns the
// number of bytes.
WITH_WIDE_CRYPTO static size_t crypt_wide_batches(const uint8_t *from, uint8_t *to, size_t size, __m128i *counter,
                                                  const Schedule *schedule) {
    size_t batches = MINIMUM(size / (2 * BATCH_SIZE), ~(uint64_t)(*counter)[LOW_HALF] / (2 * BATCH));
    __m256i counters = _mm256_add_epi64(_mm256_broadcastsi128_si256(*counter), (__m256i){0, 0, 1, 0}), pairs[BATCH];
    for (size_t batch = 0; batch < batches; batch++, from += sizeof pairs, to += sizeof pairs) {
        __m256i key = _mm256_broadcastsi128_si256(schedule->keys[0]);
        FOR_EACH_BLOCK(index, BATCH) {
            pairs[index] = reverse_bytes_of_both(counters) ^ key;
            counters = _mm256_add_epi64(counters, (__m256i){2, 0, 2, 0});
        }
        for (int round = 1; round < schedule->rounds; round++) {
            key = _mm256_broadcastsi128_si256(schedule->keys[round]);
            FOR_EACH_BLOCK(index, BATCH) pairs[index] = _mm256_aesenc_epi128(pairs[index], key);
        }
        key = _mm256_broadcastsi128_si256(schedule->keys[schedule->rounds]);
        FOR_EACH_BLOCK(index, BATCH) {
            __m256i text = load_256(from + index * sizeof text);
            _mm256_storeu_si256((__m256i *)to + index, text ^ _mm256_aesenclast_epi128(pairs[index], key));
        }
    }
    *counter = _mm256_castsi256_si128(counters);
    return batches * sizeof pairs;
}

// Between calls, the mode keeps its latest block of key stream and the number of bytes that it has used of that.
WITH_AES int32_t leaf_ctr_crypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                                int32_t output_start) {
    Schedule schedule;
    uint8_t *saved_counter = block_in_field(mode, intrinsic_members.ctr_counter);
    uint8_t *key_stream = block_in_field(mode, intrinsic_members.ctr_key_stream);
    uint32_t used = PRIMITIVE_FIELD(uint32_t, mode, intrinsic_members.ctr_used);
    if (!saved_counter || !key_stream || used > BLOCK_SIZE || !can_transfer(input, start, output, output_start, size) ||
        !load_schedule(&schedule, load_reference(mode, intrinsic_members.ctr_cipher), ENCRYPT))
        return LEAF_DECLINED;

    uint8_t *from = bytes_at(input, start), *end = from + size, *to = bytes_at(output, output_start);
    while (from < end && used < BLOCK_SIZE) *to++ = *from++ ^ key_stream[used++];
    __m128i counter = reverse_bytes(load_128(saved_counter));
    if (end - from >= 2 * BATCH_SIZE && cpu_has(CPU_WIDE_CRYPTO)) {
        size_t done = crypt_wide_batches(from, to, (size_t)(end - from), &counter, &schedule);
        from += done, to += done;
    }
    while (end - from >= BLOCK_SIZE) {
        if (end - from >= BATCH_SIZE && (uint64_t)counter[LOW_HALF] <= UINT64_MAX - BATCH) {
            crypt_blocks(from, to, BATCH, &counter, &schedule);
            from += BATCH_SIZE, to += BATCH_SIZE;
        } else {
            crypt_blocks(from, to, 1, &counter, &schedule);
            from += BLOCK_SIZE, to += BLOCK_SIZE;
        }
    }
    if (from < end) {
        __m128i block;
        make_key_stream(&block, 1, &counter, &schedule);
        store_128(key_stream, block);
        for (used = 0; from < end;) *to++ = *from++ ^ key_stream[used++];
    }
    store_128(saved_counter, reverse_bytes(counter));
    PRIMITIVE_FIELD(uint32_t, mode, intrinsic_members.ctr_used) = used;
    return size;
}

// ---- Cipher block chaining ----

// Each returns the last block of cipher text, on which the next depends.
WITH_AES static ALWAYS_INLINE __m128i encrypt_chained(const uint8_t *from, uint8_t *to, __m128i previous,
                                                      const Schedule *schedule) {
    __m128i block = load_128(from) ^ previous;
    transform(&block, 1, schedule, ENCRYPT);
    store_128(to, block);
    return block;
}

WITH_AES static ALWAYS_INLINE __m128i decrypt_chained(const uint8_t *from, uint8_t *to, int count, __m128i previous,
                                                      const Schedule *schedule) {
    __m128i blocks[BATCH];
    FOR_EACH_BLOCK(index, count) blocks[index] = load_128(from + index * BLOCK_SIZE);
    transform(blocks, count, schedule, DECRYPT);
    FOR_EACH_BLOCK(index, count) {
        __m128i plain = blocks[index] ^ previous;
        previous = load_128(from + index * BLOCK_SIZE);
        store_128(to + index * BLOCK_SIZE, plain);
    }
    return previous;
}

WITH_AES static ALWAYS_INLINE int32_t chain(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                                            int32_t output_start, Direction direction) {
    Schedule schedule;
    uint8_t *saved = block_in_field(mode, intrinsic_members.cbc_previous);
    if (!saved || size % BLOCK_SIZE || !can_transfer(input, start, output, output_start, size) ||
        !load_schedule(&schedule, load_reference(mode, intrinsic_members.cbc_cipher), direction))
        return LEAF_DECLINED;
    uint8_t *from = bytes_at(input, start), *end = from + size, *to = bytes_at(output, output_start);
    __m128i previous = load_128(saved);
    for (; direction == DECRYPT && end - from >= BATCH_SIZE; from += BATCH_SIZE, to += BATCH_SIZE)
        previous = decrypt_chained(from, to, BATCH, previous, &schedule);
    for (; from < end; from += BLOCK_SIZE, to += BLOCK_SIZE)
        previous = direction == DECRYPT ? decrypt_chained(from, to, 1, previous, &schedule)
                                        : encrypt_chained(from, to, previous, &schedule);
    store_128(saved, previous);
    return size;
}

WITH_AES int32_t leaf_cbc_encrypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                                  int32_t output_start) {
    return chain(mode, input, start, size, output, output_start, ENCRYPT);
}

WITH_AES int32_t leaf_cbc_decrypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                                  int32_t output_start) {
    return chain(mode, input, start, size, output, output_start, DECRYPT);
}
