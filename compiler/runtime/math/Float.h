// Building blocks of the math functions: bits, extra precision and series.
#pragma once

#include <stdint.h>

namespace hilt::runtime::math {

inline constexpr double Infinity = __builtin_inf();
inline constexpr double NaN = __builtin_nan("");

// Each of these is an instruction or two.
inline double abs(double x) { return __builtin_fabs(x); }
inline double sqrt(double x) { return __builtin_sqrt(x); }
inline double fma(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}
inline double copysign(double x, double y) { return __builtin_copysign(x, y); }
inline bool isNaN(double x) { return __builtin_isnan(x); }
inline bool isFinite(double x) { return __builtin_isfinite(x); }
inline bool isNegative(double x) { return __builtin_signbit(x); }

inline uint64_t toBits(double x) { return __builtin_bit_cast(uint64_t, x); }

/// 2^exponent, which must be a normal number.
inline double getPowerOfTwo(int exponent) {
  return __builtin_bit_cast(double, static_cast<uint64_t>(exponent + 1023)
                                        << 52);
}

/// floor(log2(|x|)). Zero gives less than any number, and infinity more.
inline int getExponent(double x) {
  const int scale = abs(x) < 0x1p-1022 ? 54 : 0;
  const uint64_t bits = toBits(abs(x) * getPowerOfTwo(scale));
  return static_cast<int>(bits >> 52) - 1023 - scale;
}

/// The unevaluated sum of a double and a much smaller one: about 106 bits.
struct Wide {
  double high;
  double low = 0;
};

inline Wide addExactly(double a, double b) {
  const double sum = a + b;
  const double fromB = sum - a;
  return {sum, (a - (sum - fromB)) + (b - fromB)};
}

inline Wide multiplyExactly(double a, double b) {
  const double product = a * b;
  return {product, fma(a, b, -product)};
}

inline Wide operator-(Wide a) { return {-a.high, -a.low}; }

/// The sum's `high` is the double nearest to it.
inline Wide operator+(Wide a, Wide b) {
  const Wide sum = addExactly(a.high, b.high);
  return addExactly(sum.high, sum.low + (a.low + b.low));
}

inline Wide operator*(Wide a, Wide b) {
  const Wide product = multiplyExactly(a.high, b.high);
  return {product.high, fma(a.high, b.low, fma(a.low, b.high, product.low))};
}

inline double narrow(Wide a) { return a.high + a.low; }

/// The first `Terms` terms of a power series.
template <int Terms>
class Series {
public:
  /// `getCoefficient(n)` belongs to x^n.
  consteval explicit Series(double (*getCoefficient)(int)) {
    for (int n = 0; n < Terms; ++n)
      coefficients[n] = getCoefficient(n);
  }

  double operator()(double x) const {
    double sum = coefficients[Terms - 1];
    for (int n = Terms - 2; n >= 0; --n)
      sum = fma(sum, x, coefficients[n]);
    return sum;
  }

private:
  double coefficients[Terms] = {};
};

constexpr double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
/// (-1)^n.
constexpr double alternate(int n) { return n % 2 == 0 ? 1 : -1; }

} // namespace hilt::runtime::math
