// big_integers.c: the inner loops of BigInteger's multiplication, division and shifts.
//
// Products are computed on copies in limbs, the least significant first, a column at a time (Comba, 1990).
#include "compiler/leaves/leaves.h"

#include <string.h>

#include "compiler/leaves/limbs.h"
#include "compiler/leaves/x86_64/column.h"

typedef unsigned __int128 DoubleLimb;

// The library multiplies longer numbers by other algorithms. Four such buffers are half of a leaf's stack.
enum { MAX_WORDS = 512, MAX_LIMBS = MAX_WORDS / 2 };

// Returns the number of limbs.
static ALWAYS_INLINE ptrdiff_t unpack(Limb *limbs, const uint32_t *words, ptrdiff_t length) {
    for (ptrdiff_t index = length - 2; index >= 0; index -= 2) *limbs++ = load_limb(words + index);
    if (length & 1) *limbs = words[0];
    return (length + 1) / 2;
}

static ALWAYS_INLINE void pack(uint32_t *words, const Limb *limbs, ptrdiff_t length) {
    for (ptrdiff_t index = length - 2; index >= 0; index -= 2) store_limb(words + index, *limbs++);
    if (length & 1) words[0] = (uint32_t)*limbs;
}

// Adds left[index] * right[position - index] for each index from `start` up to `end`.
static ALWAYS_INLINE void add_products(Column *column, const Limb *left, const Limb *right, ptrdiff_t position,
                                       ptrdiff_t start, ptrdiff_t end) {
    const Limb *rising = left + start, *falling = right + position - start;
    if ((end - start) & 1) column_add_product(column, *rising++, *falling--);
    for (; rising < left + end; rising += 2, falling -= 2) {
        column_add_product(column, rising[0], falling[0]);
        column_add_product(column, rising[1], falling[-1]);
    }
}

// The first `kept` limbs of `product` are added in.
static void multiply(Limb *product, ptrdiff_t kept, const Limb *left, ptrdiff_t left_count, const Limb *right,
                     ptrdiff_t right_count) {
    Column column = {0};
    for (ptrdiff_t position = 0; position < left_count + right_count; position++) {
        if (position < kept) column_add(&column, product[position], 0, 0);
        add_products(&column, left, right, position, MAXIMUM(position - right_count + 1, 0),
                     MINIMUM(position + 1, left_count));
        product[position] = column_finish(&column);
    }
}

static void square(Limb *product, const Limb *value, ptrdiff_t count) {
    Column column = {0};
    for (ptrdiff_t position = 0; position < 2 * count; position++) {
        Column half = {0};
        add_products(&half, value, value, position, MAXIMUM(position - count + 1, 0), (position + 1) / 2);
        column_add(&column, half.low, half.middle, half.high);
        column_add(&column, half.low, half.middle, half.high);
        if (!(position & 1)) column_add_product(&column, value[position / 2], value[position / 2]);
        product[position] = column_finish(&column);
    }
}

// One factor may be of any length. It is taken a piece at a time, from its low end.
int32_t leaf_big_multiply(Object *left, int32_t left_length, Object *right, int32_t right_length, Object *product) {
    if (left_length < right_length) return leaf_big_multiply(right, right_length, left, left_length, product);
    if (UNLIKELY(right_length < 1 || right_length > MAX_WORDS || left_length > INT32_MAX - MAX_WORDS ||
                 !is_valid_range(left, 0, left_length) || !is_valid_range(right, 0, right_length) ||
                 !is_valid_range(product, 0, left_length + right_length)))
        return LEAF_DECLINED;
    Limb piece[MAX_LIMBS], factor[MAX_LIMBS], sum[2 * MAX_LIMBS];
    ptrdiff_t factor_count = unpack(factor, word_at(right, 0), right_length), kept = 0;
    for (; left_length > MAX_WORDS; kept = factor_count) {
        left_length -= MAX_WORDS;
        multiply(sum, kept, piece, unpack(piece, word_at(left, left_length), MAX_WORDS), factor, factor_count);
        pack(word_at(product, left_length + right_length), sum, MAX_WORDS);
        memcpy(sum, sum + MAX_LIMBS, (size_t)factor_count * sizeof(Limb));
    }
    multiply(sum, kept, piece, unpack(piece, word_at(left, 0), left_length), factor, factor_count);
    pack(word_at(product, 0), sum, left_length + right_length);
    return 0;
}

int32_t leaf_big_square(Object *value, int32_t length, Object *product, int32_t product_length) {
    if (UNLIKELY(length < 1 || length > MAX_WORDS || product_length != 2 * length ||
                 !is_valid_range(value, 0, length) || !is_valid_range(product, 0, product_length)))
        return LEAF_DECLINED;
    Limb factor[MAX_LIMBS], sum[2 * MAX_LIMBS];
    square(sum, factor, unpack(factor, word_at(value, 0), length));
    pack(word_at(product, 0), sum, product_length);
    return 0;
}

// ---- Montgomery multiplication ----

static bool is_below(const Limb *left, const Limb *right, ptrdiff_t count) {
    while (count-- > 0)
        if (left[count] != right[count]) return left[count] < right[count];
    return false;
}

static void subtract(Limb *left, const Limb *right, ptrdiff_t count) {
    Limb borrow = 0;
    for (ptrdiff_t index = 0; index < count; index++) {
        DoubleLimb difference = (DoubleLimb)left[index] - right[index] - borrow;
        left[index] = (Limb)difference;
        borrow = (Limb)(difference >> 127);
    }
}

// Adds the multiple of the modulus that clears the lower half of `value`, and leaves the residue in the upper half.
// The multiplier's limbs take the places of those that they clear.
static void reduce(Limb *value, const Limb *modulus, ptrdiff_t count, Limb inverse) {
    Column column = {0};
    for (ptrdiff_t position = 0; position < count; position++) {
        column_add(&column, value[position], 0, 0);
        add_products(&column, value, modulus, position, 0, position);
        value[position] = column.low * inverse;
        column_add_product(&column, value[position], modulus[0]);
        column_finish(&column);
    }
    for (ptrdiff_t position = count; position < 2 * count; position++) {
        column_add(&column, value[position], 0, 0);
        add_products(&column, value, modulus, position, position - count + 1, count);
        value[position] = column_finish(&column);
    }
    if (column.low || !is_below(value + count, modulus, count)) subtract(value + count, modulus, count);
}

// The factors are below the modulus, and `inverse` is -1 / modulus, modulo 2^64.
int32_t leaf_montgomery_multiply(Object *left, Object *right, Object *modulus, int32_t length, uint64_t inverse,
                                 Object *product) {
    if (UNLIKELY(length < 2 || length > MAX_WORDS || length % 2 || !is_valid_range(left, 0, length) ||
                 !is_valid_range(right, 0, length) || !is_valid_range(modulus, 0, length) ||
                 !is_valid_range(product, 0, length)))
        return LEAF_DECLINED;
    Limb first[MAX_LIMBS], second[MAX_LIMBS], sum[2 * MAX_LIMBS];
    ptrdiff_t count = unpack(first, word_at(left, 0), length);
    if (left == right)
        square(sum, first, count);
    else
        multiply(sum, 0, first, count, second, unpack(second, word_at(right, 0), length));
    reduce(sum, second, unpack(second, word_at(modulus, 0), length), inverse);
    pack(word_at(product, 0), sum + count, length);
    return 0;
}

int32_t leaf_montgomery_square(Object *value, Object *modulus, int32_t length, uint64_t inverse, Object *product) {
    return leaf_montgomery_multiply(value, value, modulus, length, inverse, product);
}

// ---- Work on the library's own arrays ----

// Adds or subtracts value * factor, and returns the carry or the borrow. Subtracting is adding to the complement.
static ALWAYS_INLINE uint32_t accumulate(uint32_t *total, const uint32_t *value, ptrdiff_t length, uint32_t factor,
                                         bool subtracts) {
    Limb complement = subtracts ? ~(Limb)0 : 0, carry = 0;
    for (ptrdiff_t index = length - 2; index >= 0; index -= 2) {
        DoubleLimb product = (DoubleLimb)load_limb(value + index) * factor;
        Column sum = {(Limb)product, (Limb)(product >> 64), 0};
        column_add(&sum, load_limb(total + index) ^ complement, 0, 0);
        column_add(&sum, carry, 0, 0);
        store_limb(total + index, sum.low ^ complement);
        carry = sum.middle;
    }
    if (!(length & 1)) return (uint32_t)carry;
    Limb sum = (Limb)value[0] * factor + (uint32_t)(total[0] ^ complement) + carry;
    total[0] = (uint32_t)(sum ^ complement);
    return (uint32_t)(sum >> 32);
}

// `skipped` counts the low words of the sum that stay as they are.
int64_t leaf_big_multiply_add(Object *sum, Object *value, int32_t skipped, int32_t length, uint32_t factor) {
    if (UNLIKELY(sum == value || !is_valid_range(sum, skipped, length) || !is_valid_range(value, 0, length)))
        return LEAF_DECLINED;
    return accumulate(word_at(sum, array_length(sum) - skipped - length), word_at(value, 0), length, factor, false);
}

// The words that change come after the one at `offset`.
int64_t leaf_big_multiply_subtract(Object *receiver, Object *difference, Object *value, uint32_t factor, int32_t length,
                                   int32_t offset) {
    if (UNLIKELY(difference == value || offset == INT32_MAX || !is_valid_range(difference, offset + 1, length) ||
                 !is_valid_range(value, 0, length)))
        return LEAF_DECLINED;
    return accumulate(word_at(difference, offset + 1), word_at(value, 0), length, factor, true);
}

enum { BATCH = 4 };
typedef uint32_t Words __attribute__((vector_size(BATCH * sizeof(uint32_t)), aligned(4), may_alias));

// The 32 bits that begin `distance` bits into words[0], or as many such words as the type holds.
#define WINDOW(type, words, distance) \
    (*(const type *)(words) << (distance) | *(const type *)((words) + 1) >> (32 - (distance)))

// Each of the two shifts goes in the direction that lets a number be shifted in place.
int32_t leaf_big_shift_left(Object *result, Object *value, int32_t start, int32_t distance, int32_t count) {
    if (UNLIKELY(distance < 1 || distance > 31 || !is_valid_range(result, start, count) ||
                 !is_valid_range(value, 1, count) || (result == value && start)))
        return LEAF_DECLINED;
    uint32_t *to = word_at(result, start), *from = word_at(value, 0);
    for (; count >= BATCH; count -= BATCH, to += BATCH, from += BATCH) *(Words *)to = WINDOW(Words, from, distance);
    for (; count; count--, to++, from++) *to = WINDOW(uint32_t, from, distance);
    return 0;
}

int32_t leaf_big_shift_right(Object *result, Object *value, int32_t start, int32_t distance, int32_t count) {
    if (UNLIKELY(distance < 1 || distance > 31 || start > 1 || !is_valid_range(result, start, count) ||
                 !is_valid_range(value, 1, count) || (result == value && !start)))
        return LEAF_DECLINED;
    uint32_t *to = word_at(result, start), *from = word_at(value, 0);
    for (; count >= BATCH; count -= BATCH)
        *(Words *)(to + count - BATCH) = WINDOW(Words, from + count - BATCH, 32 - distance);
    while (count--) to[count] = WINDOW(uint32_t, from + count, 32 - distance);
    return 0;
}
