#include "heap/ages.h"

Tenuring tenuring;

uint32_t ages_threshold_by_size(const AgeTable *ages, size_t desired_bytes, uint32_t limit) {
    size_t total = 0;
    for (uint32_t age = 1; age < limit; age++)
        if ((total += ages->bytes[age]) > desired_bytes) return age;
    return limit;
}

uint32_t ages_threshold_by_survival(const AgeTable *ages, const AgeTable *previous, uint32_t limit) {
    for (uint32_t age = 2; age < limit; age++) {
        size_t before = previous->bytes[age - 1];
        if (before && ages->bytes[age] >= before - before / 8) return age;
    }
    return limit;
}
