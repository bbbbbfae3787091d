// The passes that work on exchanges.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt::halo {

/// What halo-materialize-stores does, to all exchanges within `root`.
void materializeStores(mlir::Operation *root);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Dialect/Halo/Transforms/Passes.h.inc"

} // namespace hilt::halo
