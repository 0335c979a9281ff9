// probing.h: the policy that the hash tables share: linear probing in a power-of-two table, without tombstones.
#pragma once

#include "base/common.h"

static inline bool probing_is_full(uint32_t count, uint32_t capacity) { return count >= capacity - capacity / 4; }
static inline uint32_t probing_larger_capacity(uint32_t capacity) { return capacity ? capacity * 2 : 8; }
