#include "runtime/elementary_functions.h"

#include <math.h>

// Beyond this, glibc's doubles lose many ulps where the angle is very near a multiple of a right angle.
#define LARGE_ANGLE 1e8

// Otherwise its functions are well within the bound, and agree with Java on every special case.
double math_sin(double angle) { return fabs(angle) < LARGE_ANGLE ? sin(angle) : (double)sinl(angle); }
double math_cos(double angle) { return fabs(angle) < LARGE_ANGLE ? cos(angle) : (double)cosl(angle); }
double math_tan(double angle) { return fabs(angle) < LARGE_ANGLE ? tan(angle) : (double)tanl(angle); }
double math_exp(double exponent) { return exp(exponent); }
double math_log(double value) { return log(value); }

// glibc's log10 can be two ulps off. With value = 2^n * m and s = (m - 1) / (m + 1), ln m = 2 (s + s^3 / 3 + ...). All
// but the first term come to less than 1%, so only that one needs the extra precision.
double math_log10(double value) {
    if (!(value > 0 && value < INFINITY)) return log(value);
    int exponent;
    double mantissa = frexp(value, &exponent);
    if (mantissa < M_SQRT1_2) mantissa *= 2, exponent--;
    long double ratio = (mantissa - 1.0L) / (mantissa + 1.0L);
    double square = (double)ratio * (double)ratio, rest = 0;
#pragma GCC unroll 11
    for (int degree = 23; degree >= 3; degree -= 2) rest = (rest + 1.0 / degree) * square;
    return (double)((ratio + ratio * rest) * (2 * M_LOG10El) + exponent * (M_LN2l * M_LOG10El));
}

double math_pow(double base, double exponent) {
    if (exponent == 2) return base * base;  // As the compiler computes it when the exponent is constant.
    if (exponent == 0.5 && base > 0) return sqrt(base);
    if (exponent == 0) return 1;
    if (!isfinite(exponent) && fabs(base) == 1) return NAN;  // C has 1.
    return pow(base, exponent);
}
