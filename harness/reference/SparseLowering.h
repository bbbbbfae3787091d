// Lowers a kernel with sparse tensors by upstream's own pipeline.
#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace hilt::reference {

/// Leaves no tensor, sparse or dense. The entry then takes and gives the fields
/// of getFieldTypes() for each sparse one.
mlir::LogicalResult sparsifyAndBufferize(mlir::ModuleOp module);

} // namespace hilt::reference
