// The factors of an integer product that are bytes less a zero point.
#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"

#include <optional>

namespace hilt {

/// A value of a body that equals `ext(element of bytes) - zeroPoint`, modulo
/// the width of its type.
struct ByteFactor {
  /// Follows extensions and one subtraction or addition. Nothing if the value
  /// could wrap before an extension, or if its zero point varies along a
  /// reduction of `op`.
  static std::optional<ByteFactor> match(mlir::linalg::LinalgOp op,
                                         mlir::Value value);
  /// For a float that is a byte, converted straight from its input.
  static std::optional<ByteFactor> matchFloat(mlir::linalg::LinalgOp op,
                                              mlir::Value value);

  mlir::OpOperand *bytes = nullptr;
  bool isSigned = true;
  /// A signed integer of the body or from outside it. Null for 0.
  mlir::Value zeroPoint;
  /// Whether the zero point is added instead.
  bool isNegated = false;
};

/// Whether an extension gives the exact product of two factors that it widens.
bool isExactExtension(mlir::Operation *extension,
                      llvm::ArrayRef<ByteFactor> factors);

} // namespace hilt
