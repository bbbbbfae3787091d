// How much of the scratchpad a launch takes.
#pragma once

#include "compiler/Dialect/Device/IR/Device.h"

namespace hilt::device {

/// Every buffer starts at a multiple of this many bytes.
inline constexpr int64_t BufferAlignment = 8;

/// Roughly how far the core's stack outgrows the part of the scratchpad that is
/// kept for it. The addresses and constants of descriptors spill, about a word
/// for each op or operand of a launch's elementwise bodies.
constexpr int64_t estimateExtraStack(int64_t opsAndOperands) {
  constexpr int64_t SpareBytes = 1024;
  return std::max<int64_t>(0, 4 * opsAndOperands - SpareBytes);
}

/// The bytes that --device-place-scratchpad would need for the buffers that
/// `launch` has now. Fails, with an error, if one of them cannot be placed.
mlir::FailureOr<int64_t> measureBuffers(LaunchOp launch);

} // namespace hilt::device
