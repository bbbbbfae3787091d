// The one list of dialects, extensions and passes that hilt knows.
#pragma once

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"

#include <memory>

namespace hilt {

/// Adds the dialects with their extensions, as far as translation to LLVM IR.
void registerDialects(mlir::DialectRegistry &registry);

/// A context that knows those dialects. It starts no threads.
std::unique_ptr<mlir::MLIRContext> createContext();

/// Makes the passes known by name, for hilt-opt.
void registerPasses();

} // namespace hilt
