// The functions whose results are exact.

#include "compiler/runtime/math/Float.h"
#include "compiler/runtime/math/Math.h"

namespace hilt::runtime::math {

double roundeven(double x) {
  // From here on, doubles have no fraction.
  constexpr double Integral = 0x1p52;
  return abs(x) < Integral ? copysign(abs(x) + Integral - Integral, x) : x;
}

double floor(double x) {
  const double nearest = roundeven(x);
  return nearest > x ? nearest - 1 : nearest;
}

double ceil(double x) { return -floor(-x); }

double trunc(double x) { return copysign(floor(abs(x)), x); }

double round(double x) {
  const double whole = trunc(x);
  return abs(x - whole) >= 0.5 ? whole + copysign(1, x) : whole;
}

double ldexp(double x, int exponent) {
  // Two steps take any number out of range. A step down stops 53 bits short of
  // the subnormals, so that only the last product rounds.
  constexpr int Up = 1023;
  constexpr int Down = -1022 + 53;
  for (int step = 0; step < 2 && exponent > 1023; ++step, exponent -= Up)
    x *= getPowerOfTwo(Up);
  for (int step = 0; step < 2 && exponent < -1022; ++step, exponent -= Down)
    x *= getPowerOfTwo(Down);
  if (exponent > 1023)
    exponent = 1023;
  return x * getPowerOfTwo(exponent < -1022 ? -1022 : exponent);
}

double fmod(double x, double y) {
  if (!isFinite(x) || isNaN(y) || y == 0)
    return NaN;
  // Each difference is exact, since its terms are within a factor of two.
  double rest = abs(x);
  while (rest >= abs(y)) {
    const double multiple = ldexp(abs(y), getExponent(rest) - getExponent(y));
    rest -= multiple > rest ? multiple / 2 : multiple;
  }
  return copysign(rest, x);
}

} // namespace hilt::runtime::math
