// Builds the linalg ops that a launch runs on its scratchpad.
#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace hilt::offload {

/// Builds a body and its yield from an element of each operand. The builder
/// stands in the body.
using BodyBuilder = llvm::function_ref<void(mlir::ValueRange elements)>;

/// An input is a scalar, or has a dimension for each of the `numLoops` loops.
/// An output has one for each of the `parallel` loops, and the others reduce.
mlir::linalg::GenericOp
buildGeneric(mlir::ImplicitLocOpBuilder &builder, mlir::ValueRange inputs,
             mlir::ValueRange outputs, unsigned numLoops,
             llvm::ArrayRef<unsigned> parallel, BodyBuilder buildBody);

/// Likewise, if no loop reduces.
void buildPointwise(mlir::ImplicitLocOpBuilder &builder,
                    mlir::ValueRange inputs, mlir::Value output,
                    BodyBuilder buildBody);

/// The lanes compute both sides of a branch sooner than a core computes one.
void flattenLaneBranches(mlir::linalg::LinalgOp op);

/// The value that `combiner` can join with any other without changing it. Null
/// unless the op is associative and commutative.
mlir::TypedAttr getIdentity(mlir::Operation *combiner);

} // namespace hilt::offload
