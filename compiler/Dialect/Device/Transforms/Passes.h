// The passes that lower launches.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt::device {

/// The part of a scratchpad that buffers leave to the stack and to constants.
inline constexpr int64_t ReservedScratchpadBytes = 3072;

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

} // namespace hilt::device
