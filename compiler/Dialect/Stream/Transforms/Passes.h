// The passes that work on graphs of streams.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt::stream {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Dialect/Stream/Transforms/Passes.h.inc"

} // namespace hilt::stream
