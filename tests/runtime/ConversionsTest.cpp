// Holds the device runtime's 64-bit and 16-bit arithmetic against the host and
// APFloat.

#include "compiler/runtime/Conversions.h"

#include "llvm/ADT/APFloat.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace hilt::runtime {
namespace {

constexpr int NumDraws = 20000;

/// Of any length, and often with a run of zeros in the middle, which makes
/// ties.
uint64_t draw(std::mt19937_64 &random) {
  const uint64_t high = random() << random() % 64;
  return (high | random() % 2) >> random() % 3 * (random() % 32);
}

TEST(Conversions, DivisionIsLikeTheHosts) {
  std::mt19937_64 random(1);
  for (int i = 0; i < NumDraws; ++i) {
    const uint64_t a = draw(random);
    const uint64_t b = draw(random);
    if (b == 0 || b == UINT64_MAX)
      continue;
    ASSERT_EQ(divide(a, b).quotient, a / b) << a << " / " << b;
    ASSERT_EQ(divide(a, b).remainder, a % b) << a << " % " << b;
    const auto x = static_cast<int64_t>(a);
    const auto y = static_cast<int64_t>(b);
    ASSERT_EQ(divide(x, y).quotient, x / y) << x << " / " << y;
    ASSERT_EQ(divide(x, y).remainder, x % y) << x << " % " << y;
  }
}

TEST(Conversions, IntegersRoundOnce) {
  std::mt19937_64 random(2);
  for (int i = 0; i < NumDraws; ++i) {
    const uint64_t a = draw(random);
    const auto x = static_cast<int64_t>(a);
    ASSERT_EQ(toDouble(a), static_cast<double>(a)) << a;
    ASSERT_EQ(toDouble(x), static_cast<double>(x)) << x;
    ASSERT_EQ(toFloat(a), static_cast<float>(a)) << a;
    ASSERT_EQ(toFloat(x), static_cast<float>(x)) << x;
  }
}

TEST(Conversions, FloatsTruncate) {
  std::mt19937_64 random(3);
  for (int i = 0; i < NumDraws; ++i) {
    const double x =
        std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random),
                   static_cast<int>(random() % 64));
    ASSERT_EQ(toSigned(x), static_cast<int64_t>(x)) << x;
    ASSERT_EQ(toUnsigned(2 * std::abs(x)),
              static_cast<uint64_t>(2 * std::abs(x)))
        << x;
  }
  EXPECT_EQ(toSigned(-0x1p63), INT64_MIN);
}

uint64_t roundTo(const llvm::fltSemantics &format, double value) {
  llvm::APFloat number(value);
  bool isInexact = false;
  number.convert(format, llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return number.bitcastToAPInt().getZExtValue();
}

TEST(Conversions, ShortFloatsRoundToNearestEven) {
  std::mt19937_64 random(4);
  for (int i = 0; i < NumDraws; ++i) {
    const auto significand =
        static_cast<double>(static_cast<int64_t>(draw(random)));
    const double x =
        std::ldexp(significand, static_cast<int>(random() % 300) - 210);
    ASSERT_EQ(toHalf(x), roundTo(llvm::APFloat::IEEEhalf(), x))
        << std::hexfloat << x;
    ASSERT_EQ(toBFloat(x), roundTo(llvm::APFloat::BFloat(), x))
        << std::hexfloat << x;
  }
}

TEST(Conversions, EveryHalfWidensAndComesBack) {
  for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
    const llvm::APFloat half(llvm::APFloat::IEEEhalf(), llvm::APInt(16, bits));
    if (half.isNaN()) {
      ASSERT_TRUE(std::isnan(fromHalf(toHalf(fromHalf(bits))))) << bits;
      continue;
    }
    ASSERT_EQ(fromHalf(bits), half.convertToFloat()) << bits;
    ASSERT_EQ(toHalf(fromHalf(bits)), bits);
  }
}

} // namespace
} // namespace hilt::runtime
