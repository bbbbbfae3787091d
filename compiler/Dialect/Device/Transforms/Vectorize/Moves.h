// Copies and fills within the scratchpad, by whole words.
#pragma once

#include "compiler/Dialect/Device/Transforms/Vectorize/LoopNest.h"

namespace hilt::device {

/// If `op` only copies an input, or fills its output with a uniform value,
/// spells it as device.move and returns true.
bool emitMoves(mlir::ImplicitLocOpBuilder &builder, mlir::linalg::LinalgOp op,
               const LoopNest &nest, unsigned width);

} // namespace hilt::device
