// Instructions, each with a hash of its results on a fixed series of operands.
// tests/e2e/signatures.test holds the hashes to what QEMU computes.
#pragma once

#include "Random.h"

namespace suite {

template <typename Function>
struct Signature {
  uint32_t hash;
  uint32_t samples;
  Function *apply;
  uint32_t line = __builtin_LINE();
};

inline uint32_t mix(uint32_t hash, uint32_t value) {
  hash = (hash ^ value) * 0x01000193U;
  return hash ^ hash >> 15;
}

/// %0 is the result, %1 and %2 are operands, and %3 points to 16 bytes.
using IntegerSignature = Signature<uint32_t(uint32_t, uint32_t, void *)>;

#define INTEGER(hash, code)                                                    \
  {hash, 400, [](uint32_t a, uint32_t b, void *memory) {                       \
     uint32_t result = 0;                                                      \
     asm volatile(code                                                         \
                  : "+&r"(result)                                              \
                  : "r"(a), "r"(b), "r"(memory)                                \
                  : "t0", "t1", "memory");                                     \
     return result;                                                            \
   }}

inline uint32_t computeHash(const IntegerSignature &signature) {
  constexpr uint32_t NumOperands = 64;
  Random random(1);
  uint32_t operands[NumOperands];
  for (uint32_t &operand : operands)
    operand = random.integer();
  uint64_t memory[2] = {};
  uint32_t hash = 0;
  for (uint32_t i = 0; i < signature.samples; ++i) {
    const uint32_t a = operands[random.below(NumOperands)];
    const uint32_t b = i % 16 == 0 ? a : operands[random.below(NumOperands)];
    hash = mix(hash, signature.apply(a, b, memory));
  }
  return hash;
}

/// %0 is a float result and %1 an integer one; %2 to %4 are float operands and
/// %5 is an integer one. The flags are hashed too, in every rounding mode.
struct FloatSignature
    : Signature<uint32_t(uint32_t, double, double, double, uint32_t)> {
  bool takesDoubles;
};

#define FLOAT(hash, samples, takesDoubles, code)                               \
  {{hash, samples,                                                             \
    [](uint32_t sum, double a, double b, double c, uint32_t word) {            \
      double number = 0;                                                       \
      uint32_t integer = 0;                                                    \
      asm volatile(code                                                        \
                   : "+&f"(number), "+&r"(integer)                             \
                   : "f"(a), "f"(b), "f"(c), "r"(word)                         \
                   : "t0", "ft0", "ft1");                                      \
      const auto bits = __builtin_bit_cast(uint64_t, number);                  \
      return mix(mix(sum, bits >> 32), bits + integer);                        \
    }},                                                                        \
   takesDoubles}

inline uint32_t computeHash(const FloatSignature &signature) {
  constexpr uint32_t NumOperands = 192, NumModes = 5;
  constexpr uint64_t Box = 0xffffffff00000000;
  Random random(2);
  double operands[NumOperands];
  uint32_t integers[NumOperands / 4];
  for (double &operand : operands) {
    const uint64_t bits = random.number(signature.takesDoubles);
    // An f32 that is not boxed counts as NaN.
    operand = __builtin_bit_cast(
        double, signature.takesDoubles || random.oneIn(64) ? bits : Box | bits);
  }
  for (uint32_t &integer : integers)
    integer = random.integer();

  uint32_t hash = 0;
  for (uint32_t i = 0; i < signature.samples; ++i) {
    const double a = operands[random.below(NumOperands)];
    const double b = i % 32 == 0 ? a : operands[random.below(NumOperands)];
    const double c = operands[random.below(NumOperands)];
    const uint32_t word = integers[random.below(NumOperands / 4)];
    uint32_t flags = random.below(NumModes) << 5;
    asm volatile("fscsr %0" : : "r"(flags));
    hash = signature.apply(hash, a, b, c, word);
    asm volatile("frcsr %0" : "=r"(flags));
    hash += flags;
  }
  asm volatile("fscsr zero");
  return hash;
}

} // namespace suite
