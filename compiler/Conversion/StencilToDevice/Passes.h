// The passes that take stencils in buffer form onto the mesh, in their order.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt::halo {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

} // namespace hilt::halo
