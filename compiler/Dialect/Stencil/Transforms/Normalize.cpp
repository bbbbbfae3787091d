#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hilt::stencil {

#define GEN_PASS_DEF_STENCILNORMALIZEPASS
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

//===----------------------------------------------------------------------===//
// Casts and external memory
//===----------------------------------------------------------------------===//

/// Moves a cast or an external load up to its operand, where it can stand for
/// all that are like it.
///   before: %a = stencil.cast %f : F -> G
///           scf.for ... { %b = stencil.cast %f : F -> G; use(%b) }
///   after:  %a = stencil.cast %f : F -> G
///           scf.for ... { use(%a) }
static void mergeView(RewriterBase &rewriter, Operation *view,
                      DenseMap<std::pair<Value, Type>, Value> &views) {
  Value source = view->getOperand(0);
  Value result = view->getResult(0);
  if (source.getType() == result.getType())
    return rewriter.replaceOp(view, source);
  auto [first, isNew] = views.try_emplace({source, result.getType()}, result);
  if (!isNew)
    return rewriter.replaceOp(view, first->second);

  if (Operation *producer = source.getDefiningOp())
    rewriter.moveOpAfter(view, producer);
  else if (Block *block = source.getParentBlock(); view != &block->front())
    rewriter.moveOpBefore(view, &block->front());
}

static bool writesBackToItself(ExternalStoreOp store) {
  Value field = store.getField();
  while (auto castOp = field.getDefiningOp<CastOp>())
    field = castOp.getField();
  auto load = field.getDefiningOp<ExternalLoadOp>();
  return load && load.getSource() == store.getTarget();
}

//===----------------------------------------------------------------------===//
// The block of an apply
//===----------------------------------------------------------------------===//

/// Undoes unrolling. A tile whose points compute different things stays.
///   before: %x = stencil.access %a[-1]
///           %y = stencil.access %a[0]
///           stencil.return %x, %y unroll <[2]>
///   after:  %x = stencil.access %a[-1]
///           stencil.return %x
static void rollUp(RewriterBase &rewriter, ReturnOp op) {
  SmallVector<Point> offsets = op.getTileOffsets();
  SmallVector<Value> firsts;
  for (unsigned i : llvm::seq(op.getParentOp().getOutputs().size())) {
    OperandRange tile = op.getTile(i);
    for (auto [offset, value] :
         llvm::drop_begin(llvm::zip_equal(offsets, tile)))
      if (!isShiftOf(tile.front(), value, offset))
        return;
    firsts.push_back(tile.front());
  }
  rewriter.modifyOpInPlace(op, [&] {
    op.getValuesMutable().assign(firsts);
    op.removeUnrollAttr();
  });
}

static void normalizeBlock(RewriterBase &rewriter, ApplyOp apply) {
  ReturnOp terminator = apply.getReturn();
  for (OpOperand &operand : terminator.getValuesMutable())
    if (auto wrapper = operand.get().getDefiningOp<StoreResultOp>();
        wrapper && wrapper.getValue())
      rewriter.modifyOpInPlace(terminator,
                               [&] { operand.set(wrapper.getValue()); });
  if (terminator.getUnroll())
    rollUp(rewriter, terminator);
  // Its result only says whether anything was dead.
  (void)runRegionDCE(rewriter, apply.getRegion());
}

namespace {
struct Normalize final : impl::StencilNormalizePassBase<Normalize> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    DenseMap<std::pair<Value, Type>, Value> views;
    getOperation()->walk([&](Operation *op) {
      if (isa<CastOp, ExternalLoadOp>(op))
        mergeView(rewriter, op, views);
      else if (auto apply = dyn_cast<ApplyOp>(op))
        normalizeBlock(rewriter, apply);
      else if (auto store = dyn_cast<ExternalStoreOp>(op);
               isa<ReduceOp>(op) || (store && writesBackToItself(store)))
        rewriter.eraseOp(op);
    });
  }
};
} // namespace

} // namespace hilt::stencil
