// The functions of C's <math.h> that MLIR's ops need, in double precision.
//
// Special values are as in C. Rounding, ldexp and fmod are exact, and the rest
// err by a few units in the last place at most. Nothing sets errno.
#pragma once

namespace hilt::runtime::math {

// Rounding.cpp
double roundeven(double x);
double round(double x);
double floor(double x);
double ceil(double x);
double trunc(double x);
double ldexp(double x, int exponent);
double fmod(double x, double y);

// Exponential.cpp
double exp(double x);
double exp2(double x);
double expm1(double x);
double log(double x);
double log2(double x);
double log10(double x);
double log1p(double x);
double pow(double x, double y);
double cbrt(double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);
double asinh(double x);
double acosh(double x);
double atanh(double x);
double erf(double x);
double erfc(double x);

// Trigonometric.cpp
double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);

} // namespace hilt::runtime::math
