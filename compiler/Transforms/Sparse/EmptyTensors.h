// Sparse tensors without entries, from which insertions start.
#pragma once

#include "mlir/IR/PatternMatch.h"

namespace hilt {

/// Whether a sparse tensor is known to have no entries.
bool hasNoEntries(mlir::Value tensor);

/// Replaces the sparse tensor of `use` by one of its own, without entries.
void makeEmpty(mlir::RewriterBase &rewriter, mlir::OpOperand &use);

} // namespace hilt
