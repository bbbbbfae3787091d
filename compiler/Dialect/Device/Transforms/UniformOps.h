// What is the same at all points of a linalg op, and so is computed once.
#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/SetVector.h"

namespace hilt::device {

/// The operands of `op`, and the values that its regions capture.
llvm::SetVector<mlir::Value> getInputs(mlir::Operation *op);

/// Moves the ops that give the same result at all points in front of `op`, and
/// erases those that give nothing of use.
void hoistUniformOps(mlir::linalg::LinalgOp op);

/// Whether `value` is the same at all points of the body that uses it, once
/// that body's uniform ops are hoisted.
bool isUniform(mlir::Value value);

} // namespace hilt::device
