// The passes that bring any dense kernel to the control core.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Transforms/Passes.h.inc"

/// All that precedes upstream's sparsifier, for the device and the reference.
void buildSparsifierPreparation(mlir::OpPassManager &pm);

} // namespace hilt
