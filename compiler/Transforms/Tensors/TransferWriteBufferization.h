// A sound bufferisation of vector.transfer_write.
#pragma once

#include "mlir/IR/DialectRegistry.h"

namespace hilt {

/// Upstream's model drops the old contents of a tensor if the vector seems to
/// cover it, and overlooks mask operands, permutations and vectors of lower
/// rank. The first model of an op wins, so register this one before upstream's.
void registerTransferWriteBufferization(mlir::DialectRegistry &registry);

} // namespace hilt
