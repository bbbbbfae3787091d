// Linalg ops in the form whose body a pass may change.
#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/PatternMatch.h"

namespace hilt {

/// Replaces a named op by a generic one. A generic op is its own result.
mlir::linalg::GenericOp toGeneric(mlir::RewriterBase &rewriter,
                                  mlir::linalg::LinalgOp op);

} // namespace hilt
