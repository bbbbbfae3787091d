// The passes that give work to the units, in the order in which they choose.
#pragma once

#include "compiler/Driver/PassParameters.h"

#include "mlir/Pass/PassManager.h"

namespace hilt {

/// Moves sparse loops, applies, and linalg ops on memrefs into launches.
void buildOffload(const PassParameters &params, mlir::OpPassManager &pm);

} // namespace hilt
