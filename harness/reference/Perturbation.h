// Stochastic arithmetic: code whose rounding errors can be turned up at will.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>

namespace llvm {
class Module;
} // namespace llvm

namespace hilt::reference {

/// The random factors that perturbed code multiplies by. Each time a basic
/// block runs, it picks a random place in the tables and takes the factors from
/// there on, so that a perturbation costs one load and one product.
struct Factors {
  /// The name under which the code refers to an instance.
  static constexpr llvm::StringLiteral Symbol = "hilt.factors";
  static constexpr unsigned Log2Places = 10;
  static constexpr unsigned Places = 1 << Log2Places;
  /// Wider vectors repeat their factors.
  static constexpr unsigned MaxLanes = 61;

  /// Draws factors from 1 +- `amplitude` times the type's epsilon. At amplitude
  /// 0, the code computes exactly what it did before it was perturbed.
  void draw(double amplitude, uint64_t seed);

  uint64_t state;
  /// Of the results of all roundings to whole numbers so far.
  uint64_t checksum;
  std::array<float, (2 * Places) + MaxLanes> f32;
  std::array<double, (2 * Places) + MaxLanes> f64;
};

/// Whose arithmetic a perturbation stands for.
enum class Implementation {
  /// hilt's compiler, which leaves the arithmetic of a body as it is written
  /// where that leads to a rounding to a whole number.
  Hilt,
  /// Another program, which may arrive at a tie from either side.
  Foreign
};

/// What perturbArithmetic() found.
struct Perturbed {
  bool arithmetic = false;
  bool roundsToIntegers = false;
};

/// Multiplies the f32 and f64 operands of sums, the results of products and
/// quotients, and both of the functions that round, by Factors. What is exact,
/// such as a copy, a comparison or a maximum, stays as it is.
Perturbed perturbArithmetic(llvm::Module &module,
                            Implementation implementation);

/// Removes the infinities and NaNs that another order of operations could
/// avoid: a sum, product or quotient that overflows gives the largest finite
/// value, and infinities that cancel give 0.
void saturateArithmetic(llvm::Module &module);

} // namespace hilt::reference
