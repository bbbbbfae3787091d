// Between branches and selects. Lanes have only selects, and arrays need
// branches.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/PatternMatch.h"

namespace hilt {

/// Whether flattenBranches() can make it safe for `op` to run where its side of
/// a branch is not taken.
bool canLeaveBranch(mlir::Operation *op);

/// Computes all sides of each `scf.if` and `scf.index_switch` in `root`, or of
/// `root` itself, and selects among their results. All other ops in those
/// branches must be able to leave them.
void flattenBranches(mlir::RewriterBase &rewriter, mlir::Operation *root);

/// Replaces a choice between whole arrays by an `scf.if`.
void branchForSelect(mlir::RewriterBase &rewriter, mlir::arith::SelectOp op);

} // namespace hilt
