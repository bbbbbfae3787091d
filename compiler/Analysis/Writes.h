// Whether a program may write to a buffer.
#pragma once

#include "mlir/IR/Value.h"

namespace hilt {

/// False only if every use of the memref, and of its views, is known to leave
/// its elements alone.
bool mayBeWritten(mlir::Value buffer);

} // namespace hilt
