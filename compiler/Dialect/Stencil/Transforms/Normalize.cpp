#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"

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

namespace {
/// Decides whether one value of an apply's block, at p, is what another is at
/// p + shift. Shared subexpressions and the order of operations do not matter.
class ShiftedEquivalence {
public:
  explicit ShiftedEquivalence(ArrayRef<int64_t> shift) : shift(shift) {}

  bool holds(Value base, Value shifted) {
    pairs.insert({base, shifted});
    for (unsigned i = 0; i < pairs.size(); ++i)
      if (!match(pairs[i].first, pairs[i].second))
        return false;
    return true;
  }

private:
  bool match(Value base, Value shifted) {
    if (base.getType() != shifted.getType())
      return false;
    auto a = dyn_cast<OpResult>(base);
    auto b = dyn_cast<OpResult>(shifted);
    if (a && b)
      return a.getResultNumber() == b.getResultNumber() &&
             match(a.getOwner(), b.getOwner());
    return (base == shifted &&
            isa<ApplyOp>(base.getParentBlock()->getParentOp())) ||
           blockArguments.contains({base, shifted});
  }

  bool match(Operation *a, Operation *b) {
    if (a->getName() != b->getName() || !isMemoryEffectFree(a))
      return false;
    if (auto access = dyn_cast<AccessOp>(a))
      return matchAccess(access, cast<AccessOp>(b));
    if (auto index = dyn_cast<IndexOp>(a)) {
      auto other = cast<IndexOp>(b);
      int64_t dim = index.getDim();
      return other.getDim() == dim &&
             other.getOffset()[dim] == index.getOffset()[dim] + shift[dim];
    }
    if (a->getAttrDictionary() != b->getAttrDictionary() ||
        a->getNumOperands() != b->getNumOperands() ||
        a->getNumRegions() != b->getNumRegions())
      return false;
    for (auto [x, y] : llvm::zip_equal(a->getOperands(), b->getOperands()))
      pairs.insert({x, y});
    return llvm::all_of_zip(a->getRegions(), b->getRegions(),
                            [&](Region &x, Region &y) { return match(x, y); });
  }

  bool matchAccess(AccessOp a, AccessOp b) const {
    Point expected(a.getOffset());
    for (auto [offset, axis] : llvm::zip_equal(expected, a.getAxes()))
      offset += shift[axis];
    return a.getGrid() == b.getGrid() && a.getAxes() == b.getAxes() &&
           b.getOffset() == ArrayRef(expected);
  }

  bool match(Region &a, Region &b) {
    if (!a.hasOneBlock() || !b.hasOneBlock())
      return false;
    for (auto [x, y] : llvm::zip(a.getArguments(), b.getArguments()))
      blockArguments.insert({x, y});
    return match(&a.front().back(), &b.front().back());
  }

  ArrayRef<int64_t> shift;
  SetVector<std::pair<Value, Value>> pairs;
  DenseSet<std::pair<Value, Value>> blockArguments;
};
} // namespace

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
      if (!ShiftedEquivalence(offset).holds(tile.front(), value))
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
