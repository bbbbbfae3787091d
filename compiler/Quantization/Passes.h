// The passes that put a float kernel on the crossbars.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Quantization/Passes.h.inc"

} // namespace hilt
