// Casts between sparse tensors that differ in which sizes are open. Upstream
// makes a conversion of a `tensor.cast`, which may neither close a size nor
// follow a linalg op. So a cast passes the sparsifier as a call.
#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace hilt {

/// `tensor` may be dense, or have that type already.
mlir::Value createShapeCast(mlir::OpBuilder &builder, mlir::Type type,
                            mlir::Value tensor);

/// Changes the format in one step, and which sizes are open in another.
mlir::Value createConversion(mlir::OpBuilder &builder, mlir::Value tensor,
                             mlir::RankedTensorType type);

/// For when sparse tensors have become arrays, whose types tell no sizes.
void removeShapeCasts(mlir::ModuleOp module);

} // namespace hilt
