// big_sums.c: BigInteger's sums, differences and multiples of one word, each measured first and then filled in.
#include "compiler/leaves/leaves.h"

#include "compiler/leaves/limbs.h"
#include "compiler/leaves/x86_64/column.h"

// The library checks numbers that come near its limit, and its loops poll.
static bool is_ordinary(const Object *number) {
    return number && array_length(number) > 0 && array_length(number) < MAX_UNPOLLED_LENGTH;
}

// The first place from the top whose sum is not all ones decides whether there is a carry.
int32_t leaf_big_sum_length(Object *left, Object *right) {
    if (UNLIKELY(!is_ordinary(left) || !is_ordinary(right))) return LEAF_DECLINED;
    int32_t left_length = array_length(left), right_length = array_length(right),
            length = MAXIMUM(left_length, right_length);
    for (int32_t place = length; place > 0; place--) {
        uint64_t sum = (uint64_t)(place <= left_length ? *word_at(left, left_length - place) : 0) +
                       (place <= right_length ? *word_at(right, right_length - place) : 0);
        if (sum != UINT32_MAX) return length + (sum > UINT32_MAX);
    }
    return length;
}

// Subtracting is adding the complement and one. The pointers start after the least significant words.
static ALWAYS_INLINE int32_t combine(Object *longer, Object *shorter, Object *result, bool subtracts) {
    ptrdiff_t length = array_length(longer), common = array_length(shorter), done = 0;
    if (UNLIKELY(common > length || array_length(result) < length)) return LEAF_DECLINED;
    const uint32_t *left = word_at(longer, array_length(longer)), *right = word_at(shorter, array_length(shorter));
    uint32_t *to = word_at(result, array_length(result));
    Limb flip = subtracts ? UINT64_MAX : 0, carry = subtracts;
#pragma GCC unroll 2
    for (; done < common - 1; done += 2) {
        Column column = {.low = load_limb(left - done - 2)};
        column_add(&column, load_limb(right - done - 2) ^ flip, 0, 0);
        column_add(&column, carry, 0, 0);
        store_limb(to - done - 2, column.low);
        carry = column.middle;
    }
    for (; done < length && (done < common || carry != subtracts); done++, carry >>= 32) {
        carry += (Limb)left[-done - 1] + (uint32_t)((done < common ? right[-done - 1] : 0) ^ flip);
        to[-done - 1] = (uint32_t)carry;
    }
    if (done < length) memcpy(to - length, left - length, (size_t)(length - done) * sizeof(uint32_t));
    if (array_length(result) > length) *word_at(result, 0) = 1;
    return 0;
}

int32_t leaf_big_add(Object *left, Object *right, Object *sum) {
    bool is_left_longer = array_length(left) >= array_length(right);
    return combine(is_left_longer ? left : right, is_left_longer ? right : left, sum, false);
}

// The library strips leading zeros afterwards.
int32_t leaf_big_difference_length(Object *larger, Object *smaller) {
    return is_ordinary(larger) && smaller ? array_length(larger) : LEAF_DECLINED;
}

int32_t leaf_big_subtract(Object *larger, Object *smaller, Object *difference) {
    return combine(larger, smaller, difference, true);
}

// `lacking` is what the places so far lack of a carry, in units of the last. All later ones add less than the factor.
int32_t leaf_big_multiple_length(Object *number, uint32_t factor) {
    if (UNLIKELY(!is_ordinary(number) || !factor)) return LEAF_DECLINED;
    uint64_t lacking = 1;
    for (int32_t index = 0; index < array_length(number) && lacking < factor; index++) {
        uint64_t product = (uint64_t)*word_at(number, index) * factor;
        if (product >= lacking << 32) return array_length(number) + 1;
        lacking = (lacking << 32) - product;
    }
    return array_length(number);
}

int32_t leaf_big_multiply_by_word(Object *number, uint32_t factor, Object *product) {
    const uint32_t *from = word_at(number, 0);
    ptrdiff_t index = array_length(number), extra = array_length(product) - index;
    uint32_t *to = word_at(product, (int32_t)extra);
    Limb carry = 0;
#pragma GCC unroll 2
    for (; index >= 2; index -= 2) {
        Column column = {.low = carry};
        column_add_product(&column, load_limb(from + index - 2), factor);
        store_limb(to + index - 2, column.low);
        carry = column.middle;
    }
    if (index) {
        carry += (Limb)from[0] * factor;
        to[0] = (uint32_t)carry;
        carry >>= 32;
    }
    if (extra) to[-1] = (uint32_t)carry;
    return 0;
}
