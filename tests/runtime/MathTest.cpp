// Holds the device runtime's math against the host's libm in long double.

#include "compiler/runtime/math/Math.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

namespace hilt::runtime {
namespace {

using Limits = std::numeric_limits<double>;

/// In units of the last place. A wrong special value or sign of zero is
/// infinitely far.
double getError(double actual, long double exact) {
  const auto expected = static_cast<double>(exact);
  if (std::isnan(expected) || std::isnan(actual))
    return std::isnan(expected) && std::isnan(actual) ? 0 : Limits::infinity();
  if (std::signbit(actual) != std::signbit(expected))
    return Limits::infinity();
  if (actual == expected)
    return 0;
  if (std::isinf(expected) || exact == 0)
    return Limits::infinity();
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return static_cast<double>(
      std::ldexp(std::abs(actual - exact), Limits::digits - 1 - exponent));
}

std::vector<double> getEdgeValues() {
  std::vector<double> values = {Limits::quiet_NaN()};
  for (double value :
       {0.0, Limits::denorm_min(), Limits::min(), 0.25, 0.5, 1.0, 1.5, 2.0, 2.5,
        3.0, 27.0, 40.0, 709.78, 710.47, 745.13, 1024.0, 1074.0, 0x1p28, 0x1p30,
        0x1p52, 0x1p53, std::numbers::pi, std::numbers::pi / 2,
        // Of all doubles, the nearest to a multiple of pi / 2.
        0x1.6ac5b262ca1ffp849, Limits::max(), Limits::infinity()})
    for (double near : {value, std::nextafter(value, 0),
                        std::nextafter(value, Limits::max())})
      values.insert(values.end(), {near, -near});
  return values;
}

/// Any double at all, one of moderate size, or one close to 1.
double draw(std::mt19937_64 &random) {
  const double fraction = std::uniform_real_distribution(-1.0, 1.0)(random);
  switch (random() % 4) {
  case 0:
    return std::bit_cast<double>(random());
  case 1:
    return 1 + std::ldexp(fraction, -static_cast<int>(random() % 50));
  case 2:
    return std::ldexp(fraction, static_cast<int>(random() % 80) - 40);
  default:
    return std::ldexp(fraction, static_cast<int>(random() % 11));
  }
}

constexpr int NumDraws = 20000;

struct Unary {
  const char *name;
  double (*actual)(double);
  long double (*exact)(long double);
  double maxError;
};

class UnaryMath : public testing::TestWithParam<Unary> {};

TEST_P(UnaryMath, IsAccurate) {
  const Unary &function = GetParam();
  std::vector<double> values = getEdgeValues();
  std::mt19937_64 random(1);
  std::generate_n(std::back_inserter(values), NumDraws,
                  [&] { return draw(random); });
  for (double x : values)
    ASSERT_LE(getError(function.actual(x), function.exact(x)),
              function.maxError)
        << "at " << std::hexfloat << x;
}

#define UNARY(name, maxError)                                                  \
  Unary { #name, math::name, name##l, maxError }
INSTANTIATE_TEST_SUITE_P(
    , UnaryMath,
    testing::Values(UNARY(roundeven, 0), UNARY(round, 0), UNARY(floor, 0),
                    UNARY(ceil, 0), UNARY(trunc, 0), UNARY(exp, 1),
                    UNARY(exp2, 1), UNARY(expm1, 2), UNARY(log, 1),
                    UNARY(log2, 1), UNARY(log10, 1), UNARY(log1p, 1.5),
                    UNARY(cbrt, 1), UNARY(sinh, 3), UNARY(cosh, 2),
                    UNARY(tanh, 3), UNARY(asinh, 2), UNARY(acosh, 2),
                    UNARY(atanh, 2), UNARY(erf, 3), UNARY(erfc, 5),
                    UNARY(sin, 1.5), UNARY(cos, 1.5), UNARY(tan, 3),
                    UNARY(asin, 3), UNARY(acos, 3), UNARY(atan, 2)),
    [](const auto &info) { return info.param.name; });

struct Binary {
  const char *name;
  double (*actual)(double, double);
  long double (*exact)(long double, long double);
  double maxError;
};

class BinaryMath : public testing::TestWithParam<Binary> {};

TEST_P(BinaryMath, IsAccurate) {
  const Binary &function = GetParam();
  std::vector<std::pair<double, double>> pairs;
  for (double x : getEdgeValues())
    for (double y : getEdgeValues())
      pairs.emplace_back(x, y);
  std::mt19937_64 random(2);
  for (int i = 0; i < NumDraws; ++i)
    pairs.push_back({draw(random), draw(random)});
  for (auto [x, y] : pairs)
    ASSERT_LE(getError(function.actual(x, y), function.exact(x, y)),
              function.maxError)
        << "at " << std::hexfloat << x << ", " << y;
}

INSTANTIATE_TEST_SUITE_P(, BinaryMath,
                         testing::Values(Binary{"pow", math::pow, powl, 2},
                                         Binary{"atan2", math::atan2, atan2l,
                                                2},
                                         Binary{"fmod", math::fmod, fmodl, 0}),
                         [](const auto &info) { return info.param.name; });

TEST(Math, LdexpRoundsOnce) {
  for (double x : getEdgeValues())
    for (int exponent = -3200; exponent <= 3200; exponent += 7)
      ASSERT_EQ(getError(math::ldexp(x, exponent), std::ldexp(x, exponent)), 0)
          << "at " << std::hexfloat << x << ", " << exponent;
}

TEST(Math, WholeResultsAreExact) {
  for (int n = 1; n <= 22; ++n) {
    EXPECT_EQ(math::exp2(n), 1 << n);
    EXPECT_EQ(math::log2(1 << n), n);
    EXPECT_EQ(math::log10(std::pow(10.0, n)), n);
    EXPECT_EQ(math::cbrt(n * n * n), n);
    for (int exponent = 1; exponent <= 8; ++exponent)
      EXPECT_EQ(math::pow(-n, exponent), std::pow(-n, exponent))
          << -n << " ^ " << exponent;
  }
}

} // namespace
} // namespace hilt::runtime
