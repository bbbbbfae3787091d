// The passes that keep upstream's canonicalisation and CSE from misreading
// valid ops.

#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_KEEPLOOPSIZESOPENPASS
#define GEN_PASS_DEF_MARKNESTEDINDICESPASS
#define GEN_PASS_DEF_SEPARATERANKREDUCTIONSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

//===----------------------------------------------------------------------===//
// separate-rank-reductions
//===----------------------------------------------------------------------===//

///   before: %v = memref.subview %a[1, 0][1, 3][1, 2] to rank 1
///   after:  %s = memref.subview %a[1, 0][1, 3][1, 2] to rank 2
///           %v = memref.subview %s[0, 0][1, 3][1, 1] to rank 1
void separateRankReduction(memref::SubViewOp view) {
  if (view.getType().getRank() == view.getSourceType().getRank() ||
      view.hasUnitStride())
    return;
  IRRewriter rewriter(view);
  const SmallVector<OpFoldResult> sizes = view.getMixedSizes();
  const SmallVector<OpFoldResult> zeros(sizes.size(), rewriter.getIndexAttr(0));
  const SmallVector<OpFoldResult> ones(sizes.size(), rewriter.getIndexAttr(1));
  // No offset is within an empty dimension, not even 0.
  SmallVector<OpFoldResult> nonEmpty = sizes;
  for (OpFoldResult &size : nonEmpty)
    if (isZeroInteger(size))
      size = rewriter.getIndexAttr(1);
  Value stepped = memref::SubViewOp::create(
      rewriter, view.getLoc(), view.getSource(), view.getMixedOffsets(),
      nonEmpty, view.getMixedStrides());
  rewriter.replaceOpWithNewOp<memref::SubViewOp>(view, view.getType(), stepped,
                                                 zeros, sizes, ones);
}

struct SeparateRankReductionsPass final
    : impl::SeparateRankReductionsPassBase<SeparateRankReductionsPass> {
  void runOnOperation() override {
    getOperation()->walk(separateRankReduction);
  }
};

//===----------------------------------------------------------------------===//
// keep-loop-sizes-open
//===----------------------------------------------------------------------===//

/// Whether a tensor that `loop` carries is known to keep its first shape.
bool keepsShape(LoopLikeOpInterface loop, BlockArgument carried) {
  auto type = cast<RankedTensorType>(carried.getType());
  Value next = loop.getTiedLoopYieldedValue(carried)->get();
  return llvm::all_of(llvm::seq(type.getRank()), [&](int64_t axis) {
    auto isSizeOf = [&](Value tensor) {
      return ValueBoundsConstraintSet::compare(
          {next, axis}, ValueBoundsConstraintSet::EQ, {tensor, axis});
    };
    return !type.isDynamicDim(axis) || isSizeOf(carried) ||
           isSizeOf(loop.getTiedLoopInit(carried)->get());
  });
}

/// No cast folds through the copy.
///   before: scf.for iter_args(%rows = %first) { tensor.concat %rows, %more }
///   after:  %copy = bufferization.alloc_tensor() copy(%first)
///           scf.for iter_args(%rows = %copy) { tensor.concat %rows, %more }
void keepSizesOpen(LoopLikeOpInterface loop) {
  if (!isa<affine::AffineForOp, scf::ForOp>(loop))
    return;
  for (BlockArgument carried : loop.getRegionIterArgs()) {
    auto type = dyn_cast<RankedTensorType>(carried.getType());
    if (!type || keepsShape(loop, carried))
      continue;
    OpBuilder builder(loop);
    OpOperand *init = loop.getTiedLoopInit(carried);
    init->set(bufferization::AllocTensorOp::create(
        builder, loop.getLoc(), type, ValueRange(), /*copy=*/init->get()));
  }
}

struct KeepLoopSizesOpenPass final
    : impl::KeepLoopSizesOpenPassBase<KeepLoopSizesOpenPass> {
  void runOnOperation() override { getOperation()->walk(keepSizesOpen); }
};

//===----------------------------------------------------------------------===//
// mark-nested-indices
//===----------------------------------------------------------------------===//

void markNesting(linalg::IndexOp index) {
  int64_t depth = 0;
  for (Operation *op = index->getParentOp();
       (op = op->getParentOfType<linalg::LinalgOp>());)
    ++depth;
  if (depth > 0)
    index->setDiscardableAttr("hilt.depth", Builder(index).getIndexAttr(depth));
}

struct MarkNestedIndicesPass final
    : impl::MarkNestedIndicesPassBase<MarkNestedIndicesPass> {
  void runOnOperation() override { getOperation()->walk(markNesting); }
};

} // namespace
} // namespace hilt
