// The pass that runs graphs of streams on the mesh.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt::stream {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Conversion/StreamToDevice/Passes.h.inc"

} // namespace hilt::stream
