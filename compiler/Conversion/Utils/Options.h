// Checks the options that passes divide by.
#pragma once

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/CommandLine.h"

namespace hilt {

/// Emits an error at `root`, and fails, if one of `options` is 0.
inline mlir::LogicalResult
verifyPositive(mlir::Operation *root,
               llvm::ArrayRef<const llvm::cl::opt<unsigned> *> options) {
  for (const llvm::cl::opt<unsigned> *option : options)
    if (option->getValue() == 0)
      return mlir::emitError(root->getLoc())
             << "the option '" << option->ArgStr << "' must be at least 1";
  return mlir::success();
}

} // namespace hilt
