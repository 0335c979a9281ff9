#include "heap/ages.h"

#include "base/options.h"

#define LASTING_SHARE 0.85
enum { PROBE_PERIOD = 8 };

Tenuring tenuring;

uint32_t ages_threshold_by_size(const AgeTable *ages, size_t desired_bytes, uint32_t limit) {
    size_t total = 0;
    for (uint32_t age = 1; age < limit; age++)
        if ((total += ages->bytes[age]) > desired_bytes) return age;
    return limit;
}

void tenuring_record(const AgeTable *ages, const AgeTable *promoted) {
    for (int age = 1; age <= MAX_AGE; age++) {
        size_t before = tenuring.ages.bytes[age];
        size_t after = promoted->bytes[age] + (age < MAX_AGE ? ages->bytes[age + 1] : 0);
        if (!before) continue;
        double share = MINIMUM((double)after / (double)before, 1), *survival = &tenuring.survival[age];
        *survival = *survival > 0 ? (*survival + share) / 2 : share;
    }
    tenuring.ages = *ages;
}

uint32_t tenuring_useful_age(uint32_t limit) {
    static uint32_t calls;
    uint32_t age = 0;
    while (age < limit && tenuring.survival[age + 1] < LASTING_SHARE) age++;
    return age < limit && ++calls % PROBE_PERIOD == 0 ? age + 1 : age;
}

void tenuring_choose_threshold(size_t survivor_size, uint32_t limit) {
    tenuring.desired_bytes = survivor_size * (size_t)options.target_survivor_ratio / 100;
    tenuring.threshold = ages_threshold_by_size(&tenuring.ages, tenuring.desired_bytes, limit);
}
