// Runs a few passes between two steps that are not passes.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace hilt::reference {

inline mlir::LogicalResult
runPasses(mlir::ModuleOp module,
          llvm::function_ref<void(mlir::PassManager &)> build) {
  mlir::PassManager pm(module->getName(), mlir::PassManager::Nesting::Implicit);
  build(pm);
  return pm.run(module);
}

} // namespace hilt::reference
