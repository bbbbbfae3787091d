// Which elements of the views of one buffer can share memory.
#pragma once

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"

namespace hilt::offload {

/// Whether the static strides of `type` may give two elements one address, as a
/// stride of 0 does. No subview of a dense buffer has such strides.
bool mayOverlapItself(mlir::MemRefType type);

/// Whether both are subviews of one memref, and surely share no element.
bool areDisjointSlices(mlir::Value a, mlir::Value b);

} // namespace hilt::offload
