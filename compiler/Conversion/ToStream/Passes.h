// The pass that makes graphs of streams out of ops on global memory.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt::stream {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Conversion/ToStream/Passes.h.inc"

} // namespace hilt::stream
