// Streams as operands of the linalg ops of a launch.
#pragma once

#include "compiler/Dialect/Device/IR/Device.h"

namespace hilt::device {

/// Each read of a stream pops it, so a body can use one in place only if just
/// one descriptor touches it, once. Any other is given a buffer, which a copy
/// fills before the op or drains after it.
mlir::LogicalResult bufferStreamOperands(LaunchOp launch);

} // namespace hilt::device
