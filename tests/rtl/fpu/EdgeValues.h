// Seeded random operands that favour the corners of integer and IEEE 754
// arithmetic.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <random>

namespace hilt::test {

/// The bit layout of an IEEE 754 format.
struct FloatLayout {
  int exponentBits;
  int fractionBits;

  int bias() const { return (1 << (exponentBits - 1)) - 1; }
  /// The exponent field of infinities and NaNs.
  int topField() const { return (1 << exponentBits) - 1; }
  int fieldOf(uint64_t x) const { return int(x >> fractionBits) & topField(); }
  uint64_t signBit() const { return 1ULL << (exponentBits + fractionBits); }
};

inline constexpr FloatLayout Binary32{8, 23};
inline constexpr FloatLayout Binary64{11, 52};

class EdgeValues {
public:
  /// `--gtest_random_seed=N` gives other values for the same `seed`.
  explicit EdgeValues(uint32_t seed)
      : engine(uint64_t(GTEST_FLAG_GET(random_seed)) << 32 | seed) {}

  uint64_t bits() { return engine(); }
  int between(int low, int high) {
    return low + int(bits() % (high - low + 1));
  }
  bool oneIn(int n) { return bits() % n == 0; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

  /// `width` bits, often in long runs, which make ties and long carries.
  uint64_t pattern(int width) {
    uint64_t value = oneIn(2) ? 0 : ~0ULL;
    if (oneIn(3))
      value = bits() << (oneIn(2) ? 0 : between(0, width - 1));
    else
      for (int runs = between(0, 3); runs > 0; --runs)
        value ^= ~0ULL << between(0, width - 1);
    return value & (~0ULL >> (64 - width));
  }

  uint32_t integer() {
    if (oneIn(4))
      return pick({0U, 0x8000'0000U}) + between(-2, 2);
    return pattern(32);
  }

  /// A number of either sign with the given exponent field, or the nearest
  /// field that the format has.
  uint64_t floatAt(FloatLayout layout, int field) {
    uint64_t exponent = std::clamp(field, 0, layout.topField());
    return (oneIn(2) ? layout.signBit() : 0) | exponent << layout.fractionBits |
           (oneIn(8) ? 0 : pattern(layout.fractionBits));
  }

  uint64_t anyFloat(FloatLayout layout) {
    int top = layout.topField();
    return floatAt(layout, pick({between(0, top), between(0, top), //
                                 between(-1, 2), top - between(0, 2),
                                 layout.bias() + between(-3, 3),
                                 layout.bias() + between(-3, 34)}));
  }

private:
  std::mt19937_64 engine;
};

} // namespace hilt::test
