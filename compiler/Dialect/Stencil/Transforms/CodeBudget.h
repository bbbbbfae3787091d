// How far passes may let the blocks of applies grow.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/IR/PatternMatch.h"

namespace hilt::stencil {

/// The most operations that a pass builds for one attempt, before it simplifies
/// them and asks the budget. This bounds the time that an attempt takes.
constexpr int64_t MaxDraftOps = 16384;

/// The operations nested in `root`, without constants.
int64_t countOps(mlir::Operation *root);

/// All applies of a program share one instruction memory. Each counts as the
/// operations in its block, plus a fixed number for being an apply.
class CodeBudget {
public:
  CodeBudget(mlir::Operation *root, int64_t maxOps);

  /// Erases `old` if with `drafts` instead the program does not grow, or stays
  /// within the limit. Otherwise it erases the drafts, and returns false. The
  /// first draft takes over the results of the first old apply.
  bool replaceOrDiscard(mlir::RewriterBase &rewriter,
                        llvm::ArrayRef<ApplyOp> old,
                        llvm::ArrayRef<ApplyOp> drafts);

private:
  int64_t remaining;
};

} // namespace hilt::stencil
