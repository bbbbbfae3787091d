// The passes that take linalg ops on global memory onto the mesh.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt::offload {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Conversion/LinalgToDevice/Passes.h.inc"

} // namespace hilt::offload
