// limbs.h: BigInteger's arrays of 32-bit words, the most significant first, taken two words at a time.
#pragma once

#include "model/object.h"

#include <string.h>

typedef uint64_t Limb;

static inline uint32_t *word_at(Object *number, int32_t index) { return ARRAY_ELEMENTS(uint32_t, number) + index; }
static inline Limb swap_words(Limb limb) { return limb << 32 | limb >> 32; }

static inline Limb load_limb(const uint32_t *words) {
    Limb limb;
    memcpy(&limb, words, sizeof limb);
    return swap_words(limb);
}

static inline void store_limb(uint32_t *words, Limb limb) {
    limb = swap_words(limb);
    memcpy(words, &limb, sizeof limb);
}
