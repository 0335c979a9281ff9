// elementary_functions.h: java.lang.Math's, within one ulp of the exact result and with Java's special cases.
#pragma once

double math_sin(double angle);
double math_cos(double angle);
double math_tan(double angle);
double math_exp(double exponent);
double math_log(double value);
double math_log10(double value);
double math_pow(double base, double exponent);
