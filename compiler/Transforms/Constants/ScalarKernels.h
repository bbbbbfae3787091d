// The ops of a linalg body, evaluated on the host for many points at once.
#pragma once

#include "mlir/IR/Operation.h"

#include <cstdint>
#include <functional>

namespace hilt {

/// A value at some points. Each is an integer, extended by its sign, or the
/// bits of a double.
using Column = llvm::MutableArrayRef<int64_t>;

/// Whether a column can hold the type: an f32, an f64 or an integer.
bool fitsColumn(mlir::Type type);

/// Between a column and the elements of an array at `indices`, plus `offset`.
void loadColumn(mlir::Type type, const char *data, int64_t offset,
                llvm::ArrayRef<int64_t> indices, Column column);
void storeColumn(mlir::Type type, char *data, llvm::ArrayRef<int64_t> indices,
                 Column column);

/// Fails if the result is undefined at some point, as for a division by 0.
using ScalarKernel = std::function<mlir::LogicalResult(
    llvm::ArrayRef<Column> operands, Column result)>;

/// For an arith or math op, or a `tensor.extract` from a constant, which takes
/// just the indices as operands. Null for any other op.
ScalarKernel getScalarKernel(mlir::Operation *op);

} // namespace hilt
