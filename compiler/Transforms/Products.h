// What a sum of products and its operands are, judged by their wiring.
#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/SetVector.h"

#include <array>
#include <optional>

namespace hilt {

/// A body that does nothing but add a product to its one output, along at least
/// one reduction loop.
struct SumOfProducts {
  static std::optional<SumOfProducts> match(mlir::linalg::LinalgOp op);

  std::array<mlir::Value, 2> factors;
  /// What widens an integer product to the type of the sum, or null.
  mlir::Operation *extension = nullptr;
};

/// The input of `op` that `element` is a block argument for, or null.
mlir::OpOperand *getInputOf(mlir::linalg::LinalgOp op, mlir::Value element);

/// Adds the values of the body of `op` that `value` is computed from, and then
/// itself, each after its operands.
void collectSlice(mlir::linalg::LinalgOp op, mlir::Value value,
                  llvm::SetVector<mlir::Value> &slice);

/// Whether a loop that does not index the output of `op` moves `map`.
bool variesAlongReduction(mlir::linalg::LinalgOp op, mlir::AffineMap map);

/// The number of products in each sum of `op`, if that is static.
std::optional<int64_t> getReductionSize(mlir::linalg::LinalgOp op);

/// The number that a scalar is, or that every element of a tensor is, if fills,
/// copies, reshapes and integer extensions lead to it from a constant.
mlir::TypedAttr getUniformValue(mlir::Value value);

/// Whether that number is known, and is a zero of either sign.
bool isUniformlyZero(mlir::Value value);

/// Whether an array is a constant, or is computed from constants alone.
bool isKnownWhenCompiling(mlir::Value array);

} // namespace hilt
