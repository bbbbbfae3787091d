// The circular functions and their inverses.

#include "compiler/runtime/math/Float.h"
#include "compiler/runtime/math/Math.h"

namespace hilt::runtime::math {

constexpr Wide HalfPi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

//===----------------------------------------------------------------------===//
// Reduction of the argument
//===----------------------------------------------------------------------===//

namespace {
/// The angle quadrant * pi/2 + rest, where |rest| is about pi/4 at most.
struct Angle {
  unsigned quadrant;
  Wide rest;
};
} // namespace

constexpr double LargeAngle = 0x1p30;

/// Cody and Waite's method: subtracts a multiple of pi/2 in three parts.
static Angle reduceSmall(double x) {
  constexpr double ThirdPart = -0x1.f1976b7ed8fbcp-110;
  const double k = roundeven(x * (1 / HalfPi.high));
  return {static_cast<unsigned>(k), Wide{fma(-k, HalfPi.high, x)} +
                                        multiplyExactly(-k, HalfPi.low) +
                                        Wide{-k * ThirdPart}};
}

/// The 32 bits of 2/pi that follow the one of weight 2^-position.
static uint32_t getBitsOfTwoOverPi(int position) {
  // The first word is the integer part.
  static constexpr uint32_t Words[] = {
      0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599,
      0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea,
      0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026,
      0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff,
      0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66,
      0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1,
      0x1f8d5d08, 0x56033046};
  const unsigned start = position + 32;
  const uint64_t pair =
      uint64_t{Words[start / 32]} << 32 | Words[start / 32 + 1];
  return pair >> (32 - start % 32);
}

/// Payne and Hanek's method: multiplies by just those bits of 2/pi that give
/// neither whole turns nor too little to matter.
static Angle reduceLarge(double x) {
  constexpr int NumWords = 6;
  constexpr uint64_t LeadingBit = uint64_t{1} << 52;
  const uint64_t significand = toBits(x) % LeadingBit + LeadingBit;
  const int exponent = getExponent(x) - 52;

  // x * 2/pi modulo 4 in fixed point, least significant word first.
  uint32_t product[NumWords] = {};
  for (int half = 0; half < 2; ++half) {
    const uint32_t factor = significand >> (32 * half);
    uint64_t sum = 0;
    for (int i = 0; i + half < NumWords; ++i) {
      const uint64_t bits =
          getBitsOfTwoOverPi(exponent - 2 + 32 * (NumWords - 1 - i));
      sum = (sum >> 32) + factor * bits + product[i + half];
      product[i + half] = sum;
    }
  }

  // Below the two bits of the quadrant lies a signed fraction of it.
  const uint32_t top = product[NumWords - 1];
  const unsigned quadrant = (top + (1U << 29)) >> 30;
  double weight = 0x1p-30;
  Wide fraction = {static_cast<int32_t>(top - (quadrant << 30)) * weight};
  for (int i = NumWords - 2; i >= 0; --i) {
    weight *= 0x1p-32;
    fraction = fraction + Wide{product[i] * weight};
  }
  return {quadrant, fraction * HalfPi};
}

/// Reduces the magnitude of a finite x.
static Angle reduce(double x) {
  return abs(x) < LargeAngle ? reduceSmall(abs(x)) : reduceLarge(abs(x));
}

//===----------------------------------------------------------------------===//
// Sine, cosine and tangent
//===----------------------------------------------------------------------===//

/// The sine of `angle` plus so many quarter turns.
static double getSine(Angle angle, unsigned quarters) {
  static constexpr Series<8> SineTail(
      [](int n) { return -alternate(n) / factorial(2 * n + 3); });
  static constexpr Series<8> CosineTail(
      [](int n) { return -alternate(n) / factorial(2 * n + 2); });
  const auto [r, error] = angle.rest;
  const double square = r * r;
  const unsigned quadrant = angle.quadrant + quarters;
  const double value = quadrant % 2 == 0
                           ? r + fma(r * square, SineTail(square), error)
                           : 1 + fma(square, CosineTail(square), -r * error);
  return quadrant % 4 < 2 ? value : -value;
}

double sin(double x) {
  return isFinite(x) ? copysign(1, x) * getSine(reduce(x), 0) : NaN;
}

double cos(double x) { return isFinite(x) ? getSine(reduce(x), 1) : NaN; }

double tan(double x) {
  if (!isFinite(x))
    return NaN;
  const Angle angle = reduce(x);
  return copysign(1, x) * getSine(angle, 0) / getSine(angle, 1);
}

//===----------------------------------------------------------------------===//
// Inverses
//===----------------------------------------------------------------------===//

/// For 0 <= x <= 1. With c the multiple of 1/4 below x,
/// atan(x) = atan(c) + atan((x - c) / (1 + xc)).
static Wide getWideAtan(double x) {
  static constexpr Wide AtanOfQuarters[] = {
      {0},
      {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
      {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
      {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
      {HalfPi.high / 2, HalfPi.low / 2}};
  static constexpr Series<13> Tail(
      [](int n) { return -alternate(n) / (2 * n + 3); });
  const int quarters = static_cast<int>(4 * x);
  const double c = 0.25 * quarters;
  const double t = (x - c) / fma(x, c, 1);
  return AtanOfQuarters[quarters] + Wide{t, t * t * t * Tail(t * t)};
}

double atan2(double y, double x) {
  if (isNaN(x) || isNaN(y))
    return NaN;
  // The tests of equality keep 0 / 0 and infinity / infinity out.
  Wide angle = {0};
  if (abs(y) > abs(x))
    angle = HalfPi + -getWideAtan(abs(x / y));
  else if (y != 0)
    angle = getWideAtan(abs(y) == abs(x) ? 1 : abs(y / x));
  if (isNegative(x))
    angle = Wide{2 * HalfPi.high, 2 * HalfPi.low} + -angle;
  return copysign(angle.high, y);
}

double atan(double x) { return atan2(x, 1); }
double asin(double x) { return atan2(x, sqrt(fma(-x, x, 1))); }
double acos(double x) { return atan2(sqrt(fma(-x, x, 1)), x); }

} // namespace hilt::runtime::math
