// Buffers in a scratchpad, and parts of memrefs.
#pragma once

#include "mlir/IR/Builders.h"

namespace hilt::offload {

/// A row-major buffer in the tile's scratchpad.
mlir::Value allocateScratchpad(mlir::ImplicitLocOpBuilder &builder,
                               llvm::ArrayRef<int64_t> shape,
                               mlir::Type element);

/// The subview that has `sizes`, and that starts at `first` along `dimension`
/// and at 0 along the others.
mlir::Value viewPart(mlir::ImplicitLocOpBuilder &builder, mlir::Value whole,
                     llvm::ArrayRef<mlir::OpFoldResult> sizes,
                     unsigned dimension, mlir::OpFoldResult first);

} // namespace hilt::offload
