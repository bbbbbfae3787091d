// The exponential, the logarithm, and the functions that are built from them.

#include "compiler/runtime/math/Float.h"
#include "compiler/runtime/math/Math.h"

namespace hilt::runtime::math {

constexpr Wide Ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide InverseLn2 = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
constexpr Wide InverseLn10 = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
constexpr Wide TwoThirds = {0x1.5555555555555p-1, 0x1.5555555555555p-55};

/// Beyond this, e^x is far outside the range of a double.
constexpr double ExpLimit = 800;
/// Beyond this, 1 vanishes beside e^x, and e^-x beside 1.
constexpr double ExpDominates = 40;
/// Beyond this, 1 vanishes beside x^2.
constexpr double SquareDominates = 0x1p28;

//===----------------------------------------------------------------------===//
// Exponentials
//===----------------------------------------------------------------------===//

namespace {
/// The number 2^exponent * (1 + fraction).
struct Power {
  int exponent;
  double fraction;
};
} // namespace

static Power splitExp(Wide x) {
  static constexpr Series<12> Tail([](int n) { return 1 / factorial(n + 2); });
  const double k = roundeven(x.high * InverseLn2.high);
  const Wide r = addExactly(fma(-k, Ln2.high, x.high), fma(-k, Ln2.low, x.low));
  return {static_cast<int>(k),
          r.high + fma(r.high * r.high, Tail(r.high), r.low)};
}

/// e^x * 2^scale, which may be finite where e^x is not.
static double getScaledExp(Wide x, int scale = 0) {
  if (isNaN(x.high))
    return NaN;
  if (abs(x.high) > ExpLimit)
    return x.high > 0 ? Infinity : 0;
  const Power power = splitExp(x);
  return ldexp(1 + power.fraction, power.exponent + scale);
}

double exp(double x) { return getScaledExp({x}); }

double exp2(double x) { return getScaledExp(Wide{x} * Ln2); }

double expm1(double x) {
  if (x == 0)
    return x;
  if (!(abs(x) < ExpDominates))
    return exp(x) - 1;
  const Power power = splitExp({x});
  const double scale = getPowerOfTwo(power.exponent);
  return fma(scale, power.fraction, scale - 1);
}

//===----------------------------------------------------------------------===//
// Logarithms
//===----------------------------------------------------------------------===//

static bool hasFiniteLog(double x) { return x > 0 && x < Infinity; }

static double getNonFiniteLog(double x) {
  if (x == 0)
    return -Infinity;
  return x > 0 ? x : NaN;
}

/// Good to 63 bits, as pow needs. With x = 2^k * m and s = (m - 1) / (m + 1),
/// log(x) = k log(2) + 2s + 2/3 s^3 + 2/5 s^5 + ...
static Wide getWideLog(double x) {
  static constexpr Series<11> Tail([](int n) { return 2.0 / (2 * n + 5); });
  constexpr double Sqrt2 = 0x1.6a09e667f3bcdp+0;
  int k = getExponent(x);
  double m = ldexp(x, -k);
  if (m > Sqrt2) {
    m /= 2;
    ++k;
  }

  const Wide divisor = addExactly(m, 1);
  const double inverse = 1 / divisor.high;
  Wide s = {(m - 1) * inverse};
  s.low =
      fma(-s.high, divisor.low, fma(-s.high, divisor.high, m - 1)) * inverse;

  const Wide square = s * s;
  const Wide factor = TwoThirds + Wide{square.high * Tail(narrow(square))};
  return Wide{static_cast<double>(k)} * Ln2 +
         (Wide{2 * s.high, 2 * s.low} + s * square * factor);
}

static double getLogTimes(double x, Wide factor) {
  return hasFiniteLog(x) ? narrow(getWideLog(x) * factor) : getNonFiniteLog(x);
}

double log(double x) { return getLogTimes(x, {1}); }
double log2(double x) { return getLogTimes(x, InverseLn2); }
double log10(double x) { return getLogTimes(x, InverseLn10); }

double log1p(double x) {
  if (x == 0)
    return x;
  const Wide sum = addExactly(1, x);
  if (!hasFiniteLog(sum.high))
    return getNonFiniteLog(sum.high);
  return (getWideLog(sum.high) + Wide{sum.low / sum.high}).high;
}

//===----------------------------------------------------------------------===//
// Powers
//===----------------------------------------------------------------------===//

double pow(double x, double y) {
  if (y == 0 || x == 1)
    return 1;
  if (isNaN(x) || isNaN(y))
    return NaN;
  const bool isInteger = roundeven(y) == y;
  if (x < 0 && isFinite(x) && !isInteger)
    return NaN;

  const double base = abs(x);
  double magnitude = 1;
  if (!hasFiniteLog(base))
    magnitude = exp(y * getNonFiniteLog(base));
  else if (base != 1)
    magnitude = getScaledExp(getWideLog(base) * Wide{y});
  const bool isOdd = isInteger && roundeven(y / 2) != y / 2;
  return isOdd ? copysign(magnitude, x) : magnitude;
}

double cbrt(double x) {
  if (!hasFiniteLog(abs(x)))
    return x;
  const Wide third = {TwoThirds.high / 2, TwoThirds.low / 2};
  return copysign(getScaledExp(getWideLog(abs(x)) * third), x);
}

//===----------------------------------------------------------------------===//
// Hyperbolic functions
//===----------------------------------------------------------------------===//

double sinh(double x) {
  if (abs(x) > ExpDominates)
    return copysign(getScaledExp({abs(x)}, -1), x);
  const double e = expm1(abs(x));
  return copysign((e + e / (e + 1)) / 2, x);
}

double cosh(double x) {
  const double half = getScaledExp({abs(x)}, -1);
  return half + 0.25 / half;
}

double tanh(double x) {
  if (2 * abs(x) > ExpDominates)
    return copysign(1, x);
  const double e = expm1(2 * abs(x));
  return copysign(e / (e + 2), x);
}

double asinh(double x) {
  const double a = abs(x);
  if (a > SquareDominates)
    return copysign(log(a) + Ln2.high, x);
  return copysign(log1p(a + a * a / (1 + sqrt(fma(a, a, 1)))), x);
}

double acosh(double x) {
  if (x < 1)
    return NaN;
  if (x > SquareDominates)
    return log(x) + Ln2.high;
  const double t = x - 1;
  return log1p(t + sqrt(fma(t, t, 2 * t)));
}

double atanh(double x) {
  return copysign(log1p(2 * abs(x) / (1 - abs(x))) / 2, x);
}

//===----------------------------------------------------------------------===//
// The error function
//===----------------------------------------------------------------------===//

/// For |x| <= 1.
static double getErfNearZero(double x) {
  constexpr double TwoOverSqrtPi = 0x1.20dd750429b6dp+0;
  static constexpr Series<19> Terms([](int n) {
    return TwoOverSqrtPi * alternate(n) / (factorial(n) * (2 * n + 1));
  });
  return x * Terms(x * x);
}

/// For x >= 1/2. The trapezoidal rule, with a step of 1/2, on
///   erfc(x) = 2x e^(-x^2) / pi * integral from 0 of e^(-t^2) / (t^2 + x^2) dt
/// errs by e^(-4 pi^2), once the integrand's poles are accounted for.
static double getErfcOfTail(double x) {
  // e^(-t^2) at t = 1/2, 1, 3/2, ...
  static constexpr double Weights[] = {
      0x1.8ebef9eac820bp-1,  0x1.78b56362cef38p-2,  0x1.afb718e8457f7p-4,
      0x1.2c155b8213cf4p-6,  0x1.fa0e9586aebc7p-10, 0x1.02cf22526545ap-13,
      0x1.411fb0da07713p-18, 0x1.e355bbaee85cbp-24, 0x1.b93de1e27ca3bp-30,
      0x1.e8a37a45fc32ep-37, 0x1.4835bd010a41bp-44, 0x1.0b6c3afdde064p-52};
  constexpr double Pi = 0x1.921fb54442d18p+1;
  const Wide square = multiplyExactly(x, x);
  if (square.high > ExpLimit)
    return 0;

  double sum = 0;
  for (int n = sizeof(Weights) / sizeof(double); n > 0; --n)
    sum += Weights[n - 1] / fma(x, x, 0.25 * n * n);
  const double rule = fma(x, sum, 0.5 / x) / Pi * getScaledExp(-square);
  return x < 2 * Pi ? rule - 2 / expm1(4 * Pi * x) : rule;
}

double erf(double x) {
  return abs(x) > 1 ? copysign(1 - getErfcOfTail(abs(x)), x)
                    : getErfNearZero(x);
}

double erfc(double x) { return x >= 0.5 ? getErfcOfTail(x) : 1 - erf(x); }

} // namespace hilt::runtime::math
