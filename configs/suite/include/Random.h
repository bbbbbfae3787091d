// Seeded operands that favour the corners of integer and IEEE 754 arithmetic.
#pragma once

#include <stdint.h>

namespace suite {

class Random {
public:
  explicit Random(uint32_t seed) : state(seed * 0x9e3779b9U + 0x7f4a7c15U) {}

  /// Marsaglia's xorshift, whose state must not be 0.
  uint32_t word() {
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
  }
  uint32_t below(uint32_t count) { return uint64_t{word()} * count >> 32; }
  uint32_t between(uint32_t least, uint32_t most) {
    return least + below(most - least + 1);
  }
  bool oneIn(uint32_t count) { return below(count) == 0; }

  uint32_t integer() {
    if (oneIn(4)) {
      const uint32_t corner = word() & 0x80000000U;
      return corner + below(5) - 2;
    }
    const uint32_t bits = pattern() >> 32;
    return oneIn(2) ? bits : static_cast<int32_t>(bits) >> below(32);
  }

  /// The bits of an f32 or an f64.
  [[gnu::noinline]] uint64_t number(bool isDouble) {
    const uint32_t fractionBits = isDouble ? 52 : 23;
    const uint32_t top = isDouble ? 2047 : 255, bias = top / 2;
    // Around the greatest and least numbers and their square roots, 1, the
    // limits of 32-bit integers, and those of an f32 within an f64.
    const uint32_t anchors[] = {0,
                                0,
                                top - 2,
                                bias / 2 - 1,
                                bias + bias / 2,
                                bias - 1,
                                bias - 1,
                                bias,
                                bias + 30,
                                bias + 126,
                                bias - 127,
                                bias - 1 - fractionBits};
    uint32_t exponent = anchors[below(sizeof anchors / sizeof *anchors)];
    exponent += below(3);
    if (oneIn(4))
      exponent = oneIn(2) ? below(top) : bias - 60 + below(120);
    const uint64_t fraction = oneIn(6) ? 0 : pattern() >> (64 - fractionBits);
    const uint64_t upper =
        below(2) * (top + 1) + (exponent < top ? exponent : top);
    return upper << fractionBits | fraction;
  }

private:
  /// Often in long runs, which make ties and long carries.
  [[gnu::noinline]] uint64_t pattern() {
    uint64_t bits = oneIn(2) ? 0 : ~uint64_t{0};
    if (oneIn(3)) {
      bits = uint64_t{word()} << 32;
      bits |= word();
      return oneIn(2) ? bits : bits << below(64);
    }
    for (uint32_t runs = below(4); runs > 0; --runs)
      bits ^= ~uint64_t{0} << below(64);
    return bits;
  }

  uint32_t state;
};

} // namespace suite
