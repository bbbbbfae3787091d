// Takes the loops and branches out of an apply's block.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/IR/PatternMatch.h"

namespace hilt::stencil {

/// The applies in `root` that only their blocks could keep from the mesh: those
/// in buffer form whose grids are fields of isLaneElement(). Straight-line code
/// would just slow the others down.
llvm::SmallVector<ApplyOp> getMeshCandidates(mlir::Operation *root);

/// Whether the block holds only scalar operations without effects, and branches
/// that flattenBranches() can remove. A `stencil.dyn_access` passes for the
/// accesses that it may become.
bool canFlatten(ApplyOp apply);

/// Fully unrolls each `scf.for` with constant bounds, and simplifies the block.
/// A loop stays if it would take the block beyond MaxDraftOps.
void unrollLoops(mlir::RewriterBase &rewriter, ApplyOp apply);

/// Whether an operation of one of these kinds is nested in `apply`.
template <typename... Ops>
bool containsOp(ApplyOp apply) {
  return apply
      ->walk([](mlir::Operation *op) {
        return llvm::isa<Ops...>(op) ? mlir::WalkResult::interrupt()
                                     : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

} // namespace hilt::stencil
