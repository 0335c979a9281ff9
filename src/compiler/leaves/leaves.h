// leaves.h: library methods written in C, which compiled code calls without a safepoint.
//
// Each takes its method's arguments and returns its result, or 0 for none. If the method would throw, or the case is
// one that it does not handle, it returns LEAF_DECLINED, having done nothing that matters; then the method itself is
// called.
//
// Invariants:
//  - A leaf checks the ranges of arrays itself, whatever its Java caller has done. Only Unsafe's offsets are trusted.
//  - Memory outside the heap may be a truncated mapping, so a leaf declines it or reads it under os/fault_guard.h.
//  - Its time is linear in the size of its arguments, like that of System.arraycopy, or bounded by a constant.
//  - If it both writes and may return any int, the result is widened without sign, which sets LEAF_DECLINED apart. For
//    one that only reads, a result that happens to be LEAF_DECLINED is merely computed again.
#pragma once

#include "compiler/x86_64/cpu.h"
#include "model/method.h"
#include "runtime/elementary_functions.h"

enum { LEAF_DECLINED = INT32_MIN };

// Filling and hashing leave longer arrays to the method's own loop, which polls for safepoints.
enum { MAX_UNPOLLED_LENGTH = 1 << 23 };

typedef enum { READS, WRITES, WRITES_ARRAYS } LeafEffect;  // The last: only the elements of arrays of primitives.

// LEAF(intrinsic, function, effect, further members of builder/leaf_calls.c's Leaf)
// clang-format off
#define LEAF_INTRINSICS(LEAF) \
    LEAF(ARRAYCOPY, leaf_array_copy, WRITES) \
    LEAF(COPY_MEMORY, leaf_copy_memory, WRITES_ARRAYS)\
    LEAF(VECTORIZED_MISMATCH, leaf_mismatch, READS) \
    LEAF(LATIN1_EQUALS, leaf_bytes_equal, READS) \
    LEAF(UTF16_EQUALS, leaf_bytes_equal, READS) \
    LEAF(LATIN1_COMPARE_TO, leaf_latin1_compare, READS) \
    LEAF(LATIN1_INDEX_OF_CHAR, leaf_latin1_index_of_char, READS) \
    LEAF(LATIN1_INDEX_OF, leaf_latin1_index_of, READS) \
    LEAF(LATIN1_INFLATE, leaf_inflate, WRITES_ARRAYS)\
    LEAF(UTF16_COMPRESS, leaf_encode_latin1, WRITES_ARRAYS)\
    LEAF(HAS_NEGATIVES, leaf_has_negatives, READS) \
    LEAF(ENCODE_ASCII, leaf_encode_ascii, WRITES_ARRAYS)\
    LEAF(MATH_SIN, math_sin, READS) \
    LEAF(MATH_COS, math_cos, READS) \
    LEAF(MATH_TAN, math_tan, READS) \
    LEAF(MATH_EXP, math_exp, READS) \
    LEAF(MATH_LOG, math_log, READS) \
    LEAF(MATH_LOG10, math_log10, READS) \
    LEAF(MATH_POW, math_pow, READS) \
    LEAF(LATIN1_HASH_CODE, leaf_latin1_hash, READS, .needs = CPU_AVX2) \
    LEAF(UTF16_HASH_CODE, leaf_utf16_hash, READS, .needs = CPU_AVX2) \
    LEAF(HASH_BYTES, leaf_hash_bytes, READS, .needs = CPU_AVX2) \
    LEAF(HASH_CHARS, leaf_hash_chars, READS, .needs = CPU_AVX2) \
    LEAF(HASH_INTS, leaf_hash_ints, READS, .needs = CPU_AVX2) \
    LEAF(BYTES_EQUAL, leaf_bytes_equal, READS) \
    LEAF(FILL_BOOLEANS ... INTRINSIC_FILL_RANGE_OF_DOUBLES, leaf_fill, WRITES_ARRAYS)\
    LEAF(FILL_REFERENCES ... INTRINSIC_FILL_RANGE_OF_REFERENCES, leaf_fill_references, WRITES) \
    LEAF(SORT_INTS, leaf_sort_ints, WRITES_ARRAYS, .needs = CPU_AVX2) \
    LEAF(SORT_LONGS, leaf_sort_longs, WRITES_ARRAYS, .needs = CPU_AVX2) \
    LEAF(SORT_FLOATS, leaf_sort_floats, WRITES_ARRAYS, .needs = CPU_AVX2) \
    LEAF(SORT_DOUBLES, leaf_sort_doubles, WRITES_ARRAYS, .needs = CPU_AVX2) \
    LEAF(LATIN1_COMPARE_TO_UTF16, leaf_latin1_compare_to_utf16, READS) \
    LEAF(LATIN1_INFLATE_TO_UTF16, leaf_inflate_to_utf16, WRITES_ARRAYS)\
    LEAF(UTF16_COMPARE_TO, leaf_utf16_compare, READS) \
    LEAF(UTF16_INDEX_OF_CHAR, leaf_utf16_index_of_char, READS) \
    LEAF(UTF16_INDEX_OF, leaf_utf16_index_of, READS) \
    LEAF(UTF16_INDEX_OF_LATIN1, leaf_utf16_index_of_latin1, READS) \
    LEAF(UTF16_GET_CHARS, leaf_utf16_get_chars, WRITES_ARRAYS)\
    LEAF(UTF16_COMPRESS_BYTES, leaf_utf16_encode_latin1, WRITES_ARRAYS)\
    LEAF(UTF16_ENCODE_LATIN1, leaf_utf16_encode_latin1, WRITES_ARRAYS)\
    LEAF(ENCODE_LATIN1, leaf_encode_latin1, WRITES_ARRAYS)\
    LEAF(BASE64_ENCODE, leaf_base64_encode, WRITES_ARRAYS, .needs = CPU_AVX2)\
    LEAF(BASE64_DECODE, leaf_base64_decode, WRITES_ARRAYS, .needs = CPU_AVX2)\
    LEAF(CRC32_BYTE, leaf_crc32_byte, READS, .needs = CPU_CLMUL) \
    LEAF(CRC32_BYTES, leaf_crc32_bytes, READS, .needs = CPU_CLMUL) \
    LEAF(CRC32_MEMORY, leaf_crc32_memory, READS, .needs = CPU_CLMUL) \
    LEAF(CRC32C_BYTES, leaf_crc32c_bytes, READS, .needs = CPU_CLMUL) \
    LEAF(CRC32C_MEMORY, leaf_crc32c_memory, READS, .needs = CPU_CLMUL) \
    LEAF(ADLER32_BYTES, leaf_adler32_bytes, READS, .needs = CPU_AVX2) \
    LEAF(ADLER32_MEMORY, leaf_adler32_memory, READS, .needs = CPU_AVX2) \
    LEAF(BIG_MULTIPLY, leaf_big_multiply, WRITES_ARRAYS, .returned_argument = 4)\
    LEAF(BIG_SQUARE, leaf_big_square, WRITES_ARRAYS, .returned_argument = 2)\
    LEAF(MONTGOMERY_MULTIPLY, leaf_montgomery_multiply, WRITES_ARRAYS, .returned_argument = 5)\
    LEAF(MONTGOMERY_SQUARE, leaf_montgomery_square, WRITES_ARRAYS, .returned_argument = 4)\
    LEAF(BIG_MULTIPLY_ADD, leaf_big_multiply_add, WRITES_ARRAYS, .is_widened = true)\
    LEAF(BIG_MULTIPLY_SUBTRACT, leaf_big_multiply_subtract, WRITES_ARRAYS, .is_widened = true)\
    LEAF(BIG_SHIFT_LEFT, leaf_big_shift_left, WRITES_ARRAYS)\
    LEAF(BIG_SHIFT_RIGHT, leaf_big_shift_right, WRITES_ARRAYS)\
    LEAF(DIGEST_BLOCKS, leaf_digest_blocks, WRITES_ARRAYS)\
    LEAF(MD5_BLOCK, leaf_digest_block, WRITES_ARRAYS)\
    LEAF(SHA1_BLOCK, leaf_digest_block, WRITES_ARRAYS, .needs = CPU_SHA)\
    LEAF(SHA256_BLOCK, leaf_digest_block, WRITES_ARRAYS, .needs = CPU_SHA)\
    LEAF(SHA512_BLOCK, leaf_digest_block, WRITES_ARRAYS)\
    LEAF(AES_ENCRYPT_BLOCK, leaf_aes_encrypt_block, WRITES_ARRAYS, .needs = CPU_AES)\
    LEAF(AES_DECRYPT_BLOCK, leaf_aes_decrypt_block, WRITES_ARRAYS, .needs = CPU_AES)\
    LEAF(ECB_ENCRYPT, leaf_ecb_encrypt, WRITES_ARRAYS, .needs = CPU_AES)\
    LEAF(ECB_DECRYPT, leaf_ecb_decrypt, WRITES_ARRAYS, .needs = CPU_AES)\
    LEAF(CTR_CRYPT, leaf_ctr_crypt, WRITES, .needs = CPU_AES) \
    LEAF(CBC_ENCRYPT, leaf_cbc_encrypt, WRITES_ARRAYS, .needs = CPU_AES)\
    LEAF(CBC_DECRYPT, leaf_cbc_decrypt, WRITES_ARRAYS, .needs = CPU_AES)\
    LEAF(GHASH_BLOCKS, leaf_ghash_blocks, WRITES_ARRAYS, .needs = CPU_CLMUL)

// PRODUCER(intrinsic, measure, fill, type of elements). The first function gives the length of a new array, and the
// second takes the same arguments and then that array. See builder/producers.c.
#define PRODUCERS(PRODUCER) \
    PRODUCER(ENCODE_UTF8, leaf_utf8_size, leaf_encode_utf8, TYPE_BYTE) \
    PRODUCER(STRING_OF_BYTES, leaf_plan_decoding, leaf_decode_utf8, TYPE_BYTE) \
    PRODUCER(LATIN1_TO_LOWER_CASE, leaf_lower_case_length, leaf_to_lower_case, TYPE_BYTE) \
    PRODUCER(LATIN1_TO_UPPER_CASE, leaf_upper_case_length, leaf_to_upper_case, TYPE_BYTE) \
    PRODUCER(LATIN1_REPLACE, leaf_replaced_length, leaf_replace, TYPE_BYTE) \
    PRODUCER(BIG_ADD, leaf_big_sum_length, leaf_big_add, TYPE_INT) \
    PRODUCER(BIG_SUBTRACT, leaf_big_difference_length, leaf_big_subtract, TYPE_INT) \
    PRODUCER(BIG_MULTIPLY_BY_WORD, leaf_big_multiple_length, leaf_big_multiply_by_word, TYPE_INT)
// clang-format on

static inline bool is_valid_range(const Object *array, int32_t start, int32_t count) {
    return array && start >= 0 && count >= 0 && count <= array_length(array) - start;
}

static inline uint8_t *bytes_at(Object *array, int32_t index) { return ARRAY_ELEMENTS(uint8_t, array) + index; }
static inline uint16_t *chars_at(Object *array, int32_t index) { return ARRAY_ELEMENTS(uint16_t, array) + index; }

// The location that Unsafe means. Without an object, the offset is an address.
static inline uint8_t *unsafe_bytes(Object *object, int64_t offset) { return (uint8_t *)((intptr_t)object + offset); }

static inline bool is_valid_span(const Object *array, int32_t start, int32_t end) {
    return start >= 0 && end >= start && is_valid_range(array, start, end - start);
}

// Of the array of bytes in a string; also the log2 of the size of a character.
typedef enum { LATIN1, UTF16 } Coding;

static inline bool holds_text(const Object *array, Coding coding, int32_t start, int32_t count) {
    return array && start >= 0 && count >= 0 && count <= (array_length(array) >> coding) - start;
}

// Tells the library's classes apart by the method that a virtual call would run.
static inline Intrinsic selected_intrinsic(const Object *receiver, uint32_t vtable_index) {
    return ((const Method *)low_pointer(class_of(receiver)->vtable[vtable_index]))->intrinsic;
}

// arrays.c
int32_t leaf_array_copy(Object *source, int32_t source_index, Object *destination, int32_t destination_index,
                        int32_t count);
// Not a method's leaf. Returns NULL unless the original is a plain instance, and the thread's buffer has room for it.
Object *leaf_clone(Thread *thread, const Object *original);
int32_t leaf_copy_memory(Object *unsafe, Object *source, int64_t source_offset, Object *destination,
                         int64_t destination_offset, int64_t size);

// x86_64/mismatch.c
int32_t leaf_mismatch(Object *left, int64_t left_offset, Object *right, int64_t right_offset, int32_t length,
                      int32_t scale);
int32_t leaf_bytes_equal(Object *left, Object *right);

// x86_64/hash_codes.c
int32_t leaf_latin1_hash(Object *text);
int32_t leaf_utf16_hash(Object *text);
int32_t leaf_hash_bytes(Object *array);
int32_t leaf_hash_chars(Object *array);
int32_t leaf_hash_ints(Object *array);

// x86_64/fill.c. Only as many of the low bits count as an element has.
int32_t leaf_fill(Object *array, int32_t start, int32_t end, uint64_t bits);
int32_t leaf_fill_references(Object *array, int32_t start, int32_t end, Object *value);

// x86_64/sort.c
int32_t leaf_sort_ints(Object *sorter, Object *array, int32_t depth, int32_t start, int32_t end);
int32_t leaf_sort_longs(Object *sorter, Object *array, int32_t depth, int32_t start, int32_t end);
int32_t leaf_sort_floats(Object *sorter, Object *array, int32_t depth, int32_t start, int32_t end);
int32_t leaf_sort_doubles(Object *sorter, Object *array, int32_t depth, int32_t start, int32_t end);

// x86_64/string_search.c
int32_t leaf_latin1_compare(Object *left, Object *right);
int32_t leaf_latin1_index_of_char(Object *text, int32_t character, int32_t start, int32_t end);
int32_t leaf_latin1_index_of(Object *text, int32_t length, Object *pattern, int32_t pattern_length, int32_t start);
int32_t leaf_utf16_compare(Object *left, Object *right);
int32_t leaf_latin1_compare_to_utf16(Object *left, Object *right);
int32_t leaf_utf16_index_of_char(Object *text, int32_t character, int32_t start, int32_t end);
int32_t leaf_utf16_index_of(Object *text, int32_t length, Object *pattern, int32_t pattern_length, int32_t start);
int32_t leaf_utf16_index_of_latin1(Object *text, int32_t length, Object *pattern, int32_t pattern_length,
                                   int32_t start);

// x86_64/string_conversion.c. The encoders also serve StringUTF16.compress: its callers ask only whether all was
// copied.
int32_t leaf_inflate(Object *bytes, int32_t start, Object *chars, int32_t chars_start, int32_t count);
int32_t leaf_has_negatives(Object *bytes, int32_t start, int32_t count);
int32_t leaf_encode_ascii(Object *chars, int32_t start, Object *bytes, int32_t bytes_start, int32_t count);
int32_t leaf_utf16_get_chars(Object *text, int32_t start, int32_t end, Object *chars, int32_t chars_start);
int32_t leaf_inflate_to_utf16(Object *bytes, int32_t start, Object *text, int32_t text_start, int32_t count);
int32_t leaf_utf16_encode_latin1(Object *text, int32_t start, Object *bytes, int32_t bytes_start, int32_t count);
int32_t leaf_encode_latin1(Object *chars, int32_t start, Object *bytes, int32_t bytes_start, int32_t count);

// letters.c. The language is a locale's, as a String.
int32_t leaf_lower_case_length(Object *text, Object *language);
int32_t leaf_upper_case_length(Object *text, Object *language);
int32_t leaf_to_lower_case(Object *text, Object *language, Object *result);
int32_t leaf_to_upper_case(Object *text, Object *language, Object *result);
int32_t leaf_replaced_length(Object *text, uint32_t old, uint32_t new);
int32_t leaf_replace(Object *text, uint32_t old, uint32_t new, Object *result);

// x86_64/utf8.c. A plan is the size of the string's array, above a flag and its Coding.
enum { DECODED_IS_ASCII = 2, DECODED_SIZE_SHIFT = 2 };
int32_t leaf_utf8_size(Object *text);
int32_t leaf_encode_utf8(Object *text, int32_t replaces, Object *bytes);
int32_t leaf_plan_decoding(Object *bytes, int32_t start, int32_t count);
int32_t leaf_decode_utf8(Object *bytes, int32_t start, int32_t count, Object *text, Coding coding);

// x86_64/base64.c
int32_t leaf_base64_encode(Object *encoder, Object *bytes, int32_t start, int32_t end, Object *text, int32_t text_start,
                           int32_t is_url);
int32_t leaf_base64_decode(Object *decoder, Object *text, int32_t start, int32_t end, Object *bytes,
                           int32_t bytes_start, int32_t is_url, int32_t is_mime);

// x86_64/checksums.c
int32_t leaf_crc32_byte(uint32_t crc, uint32_t byte);
int32_t leaf_crc32_bytes(uint32_t crc, Object *bytes, int32_t start, int32_t count);
int32_t leaf_crc32_memory(uint32_t crc, const uint8_t *memory, int32_t start, int32_t count);
int32_t leaf_crc32c_bytes(uint32_t remainder, Object *bytes, int32_t start, int32_t end);
int32_t leaf_crc32c_memory(uint32_t remainder, const uint8_t *memory, int32_t start, int32_t end);
int32_t leaf_adler32_bytes(uint32_t sums, Object *bytes, int32_t start, int32_t count);
int32_t leaf_adler32_memory(uint32_t sums, const uint8_t *memory, int32_t start, int32_t count);

// big_sums.c
int32_t leaf_big_sum_length(Object *left, Object *right);
int32_t leaf_big_add(Object *left, Object *right, Object *sum);
int32_t leaf_big_difference_length(Object *larger, Object *smaller);
int32_t leaf_big_subtract(Object *larger, Object *smaller, Object *difference);
int32_t leaf_big_multiple_length(Object *number, uint32_t factor);
int32_t leaf_big_multiply_by_word(Object *number, uint32_t factor, Object *product);

// big_integers.c
int32_t leaf_big_multiply(Object *left, int32_t left_length, Object *right, int32_t right_length, Object *product);
int32_t leaf_big_square(Object *value, int32_t length, Object *product, int32_t product_length);
int32_t leaf_montgomery_multiply(Object *left, Object *right, Object *modulus, int32_t length, uint64_t inverse,
                                 Object *product);
int32_t leaf_montgomery_square(Object *value, Object *modulus, int32_t length, uint64_t inverse, Object *product);
int64_t leaf_big_multiply_add(Object *sum, Object *value, int32_t skipped, int32_t length, uint32_t factor);
int64_t leaf_big_multiply_subtract(Object *receiver, Object *difference, Object *value, uint32_t factor, int32_t length,
                                   int32_t offset);
int32_t leaf_big_shift_left(Object *result, Object *value, int32_t start, int32_t distance, int32_t count);
int32_t leaf_big_shift_right(Object *result, Object *value, int32_t start, int32_t distance, int32_t count);

// digests.c
int32_t leaf_digest_block(Object *digest, Object *bytes, int32_t start);
int32_t leaf_digest_blocks(Object *digest, Object *bytes, int32_t start, int32_t last_start);

// x86_64/aes.c
int32_t leaf_aes_encrypt_block(Object *cipher, Object *input, int32_t start, Object *output, int32_t output_start);
int32_t leaf_aes_decrypt_block(Object *cipher, Object *input, int32_t start, Object *output, int32_t output_start);
int32_t leaf_ecb_encrypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                         int32_t output_start);
int32_t leaf_ecb_decrypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                         int32_t output_start);
int32_t leaf_ctr_crypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output, int32_t output_start);
int32_t leaf_cbc_encrypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                         int32_t output_start);
int32_t leaf_cbc_decrypt(Object *mode, Object *input, int32_t start, int32_t size, Object *output,
                         int32_t output_start);

// x86_64/ghash.c
int32_t leaf_ghash_blocks(Object *bytes, int32_t start, int32_t count, Object *state, Object *key);
