// A *sampled* result is sparse, and has an entry wherever the one sparse input
// of its op has. The sparsifier would insert these one after another. It gets a
// dense stand-in instead, and its accesses to that are then turned to the
// values of a copy of the input, which tiles can write side by side.
#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace hilt {

/// Gives `op` a stand-in if its result is sampled, and says whether it did.
bool addStandIn(mlir::linalg::GenericOp op);

/// For when the sparsifier has emitted its loops.
///   before: %x = memref.load %input_values[%p]
///           memref.store %y, %stand_in[%i, %j]
///   after:  memref.store %y, %result_values[%p]
mlir::LogicalResult removeStandIns(mlir::Operation *root);

} // namespace hilt
