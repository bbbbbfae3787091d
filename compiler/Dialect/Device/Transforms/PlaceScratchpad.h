// How much of the scratchpad a launch takes.
#pragma once

#include "compiler/Dialect/Device/IR/Device.h"

namespace hilt::device {

/// Every buffer starts at a multiple of this many bytes.
inline constexpr int64_t BufferAlignment = 8;

/// The bytes that --device-place-scratchpad would need for the buffers that
/// `launch` has now. Fails, with an error, if one of them cannot be placed.
mlir::FailureOr<int64_t> measureBuffers(LaunchOp launch);

} // namespace hilt::device
