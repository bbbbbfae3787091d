// The one list of dialects, extensions and passes that hilt knows.
#pragma once

#include "mlir/IR/DialectRegistry.h"

namespace hilt {

/// Adds the dialects with their extensions, as far as translation to LLVM IR.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes the passes known by name, for hilt-opt.
void registerPasses();

} // namespace hilt
