// estimate.h: a decaying average that errs on the high side, and follows a rise faster than a fall.
#pragma once

#include <math.h>

typedef struct Estimate {
    double average, deviation;
} Estimate;

static inline void observe(Estimate *estimate, double sample) {
    estimate->deviation += (fabs(sample - estimate->average) - estimate->deviation) / 4;
    estimate->average += (sample - estimate->average) / (sample > estimate->average ? 2 : 4);
}

static inline double predict(const Estimate *estimate) { return estimate->average + estimate->deviation; }
