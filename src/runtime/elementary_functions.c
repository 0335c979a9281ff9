#include "runtime/elementary_functions.h"

#include <math.h>

// glibc's are well within the bound, and agree with Java on every special case.
double math_sin(double angle) { return sin(angle); }
double math_cos(double angle) { return cos(angle); }
double math_tan(double angle) { return tan(angle); }
double math_exp(double exponent) { return exp(exponent); }
double math_log(double value) { return log(value); }

// glibc's log10 can be two ulps off.
double math_log10(double value) { return (double)log10l(value); }

double math_pow(double base, double exponent) {
    if (exponent == 2) return base * base;  // As the compiler computes it when the exponent is constant.
    if (exponent == 0.5 && base > 0) return sqrt(base);
    if (exponent == 0) return 1;
    if (!isfinite(exponent) && fabs(base) == 1) return NAN;  // C has 1.
    return pow(base, exponent);
}
