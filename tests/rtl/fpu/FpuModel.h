// What the FPU must compute, written from the definitions in IEEE 754.
#pragma once

#include <cstdint>

namespace hilt::test {

/// fpu_pkg::fp_op_e.
enum class FpOp : uint8_t {
  Add,
  Sub,
  Mul,
  Fma,
  Div,
  Sqrt,
  Min,
  Max,
  Minimum,
  Maximum,
  Compare,
  CompareSignaling,
  Classify,
  ToInt,
  ToUint,
  FromInt,
  FromUint,
  Convert,
};

/// The bits of fpu_pkg::fp_flags_t.
enum FpFlag : uint8_t {
  Inexact = 1,
  Underflow = 2,
  Overflow = 4,
  DivideByZero = 8,
  Invalid = 16,
};

struct FpRequest {
  FpOp op;
  bool isDouble;
  uint8_t round; ///< fpu_pkg::round_mode_e
  uint64_t a = 0, b = 0, c = 0;
};

struct FpResult {
  uint64_t value;
  unsigned flags;
  bool operator==(const FpResult &) const = default;
};

FpResult evaluate(const FpRequest &request);

} // namespace hilt::test
