#include "runtime/elementary_functions.h"

#include "base/common.h"

#include <float.h>
#include <math.h>

// Beyond this, glibc's doubles lose many ulps where the angle is very near a multiple of a right angle.
#define LARGE_ANGLE 1e8

// Otherwise its functions are well within the bound, and agree with Java on every special case.
double math_sin(double angle) { return fabs(angle) < LARGE_ANGLE ? sin(angle) : (double)sinl(angle); }
double math_cos(double angle) { return fabs(angle) < LARGE_ANGLE ? cos(angle) : (double)cosl(angle); }
double math_tan(double angle) { return fabs(angle) < LARGE_ANGLE ? tan(angle) : (double)tanl(angle); }
double math_exp(double exponent) { return exp(exponent); }
double math_log(double value) { return log(value); }

// In two parts each, of which the first has so few bits that its product with another such is exact.
#define LOG10_E_HEAD 0x1.bcb7bp-2
#define LOG10_E_TAIL 0x1.526e50e32a6abp-26
#define LOG10_2_HEAD 0x1.34413p-2
#define LOG10_2_TAIL 0x1.427de7fbcc47cp-24

typedef union {
    double value;
    int64_t bits;
} Bits;

// 2z / 3 + 2z^2 / 5 + ... for z up to 0.03, within 1e-17: the factor of z is interpolated at seven Chebyshev nodes.
static double rest_of_series(double z) {
    static const double factors[] = {0.666666666666667,   0.39999999999899505, 0.28571428625975487, 0.2222221113479508,
                                     0.18182889125261723, 0.15331721600556042, 0.14616449685043406};
    double square = z * z;
    double low = factors[0] + factors[1] * z + (factors[2] + factors[3] * z) * square;
    double high = factors[4] + factors[5] * z + factors[6] * square;
    return z * (low + high * (square * square));
}

// glibc's log10 can be two ulps off. With value = 2^n (1 + f) and s = f / (2 + f), ln (1 + f) = 2 (s + s^3 / 3 + ...),
// and 2s = f - f^2 / 2 + s f^2 / 2. Only the first two of those terms are large enough to need extra precision.
double math_log10(double value) {
    enum { MANTISSA_BITS = DBL_MANT_DIG - 1 };
    int scaling = 0;
    if (UNLIKELY(!(value >= DBL_MIN && value < INFINITY))) {
        if (!(value > 0 && value < INFINITY)) return log(value);
        value /= DBL_EPSILON, scaling = MANTISSA_BITS;
    }
    int64_t bits = (Bits){value}.bits;
    int64_t exponent = (bits - (Bits){M_SQRT1_2}.bits) >> MANTISSA_BITS;
    double f = (Bits){.bits = bits - exponent * (INT64_C(1) << MANTISSA_BITS)}.value - 1,
           n = (double)(exponent - scaling);

    double s = f / (2 + f), half_square = f * f / 2;
    double head = (Bits){.bits = (Bits){f - half_square}.bits & ~(int64_t)UINT32_MAX}.value;
    double tail = f - head - half_square + s * (half_square + rest_of_series(s * s));
    double whole = n * LOG10_2_HEAD, part = head * LOG10_E_HEAD, sum = whole + part;
    double small_terms = n * LOG10_2_TAIL + (head + tail) * LOG10_E_TAIL + tail * LOG10_E_HEAD;
    return sum + (whole - sum + part + small_terms);
}

double math_pow(double base, double exponent) {
    if (exponent == 2) return base * base;  // As the compiler computes it when the exponent is constant.
    if (exponent == 0.5 && base > 0) return sqrt(base);
    if (exponent == 0) return 1;
    if (!isfinite(exponent) && fabs(base) == 1) return NAN;  // C has 1.
    return pow(base, exponent);
}
