#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_SEPARATERANKREDUCTIONSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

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

} // namespace
} // namespace hilt
