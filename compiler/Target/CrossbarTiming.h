// The cycles that a crossbar takes for one vector of int8 inputs.
#pragma once

#include "compiler/Target/RegisterMap.h"

#include "llvm/Support/MathExtras.h"

namespace hilt {

struct CrossbarTiming {
  /// A crossbar takes its inputs one bit at a time.
  static constexpr int64_t InputBits = 8;
  static constexpr int64_t SumBytes = sizeof(int32_t);

  /// For weights of `depth` rows by `columns`.
  CrossbarTiming(int64_t depth, int64_t columns, int64_t adcCount)
      : reading(countBeats(depth)),
        converting(InputBits * llvm::divideCeilSigned(columns, adcCount)),
        writing(countBeats(columns * SumBytes)) {}

  /// The cycles in which so many bytes pass a port of the scratchpad.
  static int64_t countBeats(int64_t bytes) {
    return llvm::divideCeilSigned(bytes, int64_t{regmap::CrossbarBeatBytes});
  }

  /// The three phases follow each other, a cycle apart.
  int64_t getTotal() const { return reading + converting + writing + 2; }

  int64_t reading, converting, writing;
};

} // namespace hilt
