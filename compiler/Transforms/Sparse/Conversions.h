// Conversions of sparse tensors, in steps that upstream gets right.
#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace hilt {

/// Whether positions or coordinates of `type` are of the widths that upstream
/// extends by their sign, and lets wrap: 8 and 16 bits.
bool isNarrowIndex(mlir::Type type);

/// Changes which sizes are open. Upstream makes a conversion of a
/// `tensor.cast`, which may neither close a size nor follow a linalg op, so the
/// cast of a sparse tensor passes the sparsifier as a call.
mlir::Value createShapeCast(mlir::OpBuilder &builder, mlir::Type type,
                            mlir::Value tensor);

/// Changes the elements, the format and the open sizes, each in its own step.
mlir::Value createConversion(mlir::OpBuilder &builder, mlir::Value tensor,
                             mlir::RankedTensorType type);

/// For when sparse tensors have become arrays, whose types tell no sizes.
void removeShapeCasts(mlir::ModuleOp module);

} // namespace hilt
