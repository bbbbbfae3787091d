// Finds the work that no unit has taken, and that stays on the control core.
#pragma once

#include "compiler/Dialect/Device/IR/Device.h"

namespace hilt {

/// The ops of these kinds outside launches, inner ones first.
template <typename... OpTypes>
llvm::SmallVector<mlir::Operation *> findCoreOps(mlir::Operation *root) {
  llvm::SmallVector<mlir::Operation *> ops;
  root->walk([&](mlir::Operation *op) {
    if (llvm::isa<OpTypes...>(op) && !op->getParentOfType<device::LaunchOp>())
      ops.push_back(op);
  });
  return ops;
}

} // namespace hilt
