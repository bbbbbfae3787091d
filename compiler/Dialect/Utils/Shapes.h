// Questions about the shapes and layouts of tensors and memrefs.
#pragma once

#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"
#include "mlir/IR/BuiltinTypes.h"

namespace hilt {

/// `factor` times all of `sizes`, or INT64_MAX if that is more. An open size
/// counts as 1.
int64_t getSaturatedProduct(llvm::ArrayRef<int64_t> sizes, int64_t factor = 1);

/// Whether a result can stay where it is: its elements are row-major, at a
/// known offset in their buffer.
bool hasRowMajorPlace(mlir::MemRefType type);

/// Whether an `expand_shape` that gives `expanded` makes more than one open
/// size of a single dimension.
bool splitsIntoOpenSizes(mlir::ShapedType expanded,
                         llvm::ArrayRef<mlir::ReassociationIndices> groups);

} // namespace hilt
