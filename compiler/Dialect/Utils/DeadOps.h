// Clears a block of what a rewrite has left unused.
#pragma once

#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace hilt {

/// Erases the ops that have no effects, and no users but other such ops. It
/// does not look into their regions.
inline void eraseDeadOps(mlir::Block &block) {
  for (mlir::Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
    if (mlir::isOpTriviallyDead(&op))
      op.erase();
}

} // namespace hilt
