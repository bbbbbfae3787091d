// Turns branches into selects, for lanes that have no control flow.
#pragma once

#include "mlir/IR/PatternMatch.h"

namespace hilt {

/// Whether flattenBranches() can make it safe for `op` to run where its side of
/// a branch is not taken.
bool canLeaveBranch(mlir::Operation *op);

/// Computes all sides of each `scf.if` and `scf.index_switch` in `root`, or of
/// `root` itself, and selects among their results. All other ops in those
/// branches must be able to leave them.
void flattenBranches(mlir::RewriterBase &rewriter, mlir::Operation *root);

} // namespace hilt
