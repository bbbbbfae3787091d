#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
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

static void mergeViews(RewriterBase &rewriter, Operation *root) {
  DenseMap<std::pair<Value, Type>, Value> views;
  root->walk([&](Operation *op) {
    if (isa<CastOp, ExternalLoadOp>(op))
      mergeView(rewriter, op, views);
  });
}

static bool writesBackToItself(ExternalStoreOp store) {
  Value field = store.getField();
  while (auto castOp = field.getDefiningOp<CastOp>())
    field = castOp.getField();
  auto load = field.getDefiningOp<ExternalLoadOp>();
  return load && load.getSource() == store.getTarget();
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// The arguments that take each other's place, starting from `first`. Empty if
/// the loop does anything else with them than that and view them all alike.
static SmallVector<BlockArgument>
getViewedCycle(scf::ForOp loop, BlockArgument first, Operation *view) {
  auto isAlike = [&](Operation *user) {
    return user->getName() == view->getName() &&
           user->getResultTypes() == view->getResultTypes();
  };
  SmallVector<BlockArgument> cycle;
  BlockArgument argument = first;
  do {
    if (!argument || !loop.getTiedLoopInit(argument) ||
        llvm::count(loop.getYieldedValues(), argument) != 1 ||
        llvm::count_if(argument.getUsers(), std::not_fn(isAlike)) != 1)
      return {};
    cycle.push_back(argument);
    argument =
        dyn_cast<BlockArgument>(loop.getTiedLoopYieldedValue(argument)->get());
  } while (argument != first);
  return cycle;
}

/// A loop that only permutes, and so works out which memory each result names.
static void splitOffResults(RewriterBase &rewriter, scf::ForOp loop,
                            ArrayRef<BlockArgument> cycle) {
  auto results =
      llvm::map_to_vector(cycle, [&](BlockArgument argument) -> Value {
        return loop.getTiedLoopResult(argument);
      });
  if (llvm::all_of(results, std::mem_fn(&Value::use_empty)))
    return;
  auto inits = llvm::map_to_vector(cycle, [&](BlockArgument argument) {
    return loop.getTiedLoopInit(argument)->get();
  });
  auto names = scf::ForOp::create(
      rewriter, loop.getLoc(), loop.getLowerBound(), loop.getUpperBound(),
      loop.getStep(), inits,
      [](OpBuilder &builder, Location loc, Value, ValueRange arguments) {
        SmallVector<Value> next(arguments.drop_front());
        next.push_back(arguments.front());
        scf::YieldOp::create(builder, loc, next);
      },
      loop.getUnsignedCmp());
  rewriter.replaceAllUsesWith(results, names.getResults());
}

/// Has a loop rotate fields with bounds, and not what they are views of.
///   before: scf.for ... iter_args(%old = %a, ...) { %f = stencil.cast %old }
///   after:  %f = stencil.cast %a
///           scf.for ... iter_args(%old = %f, ...) { }
static LogicalResult carryView(RewriterBase &rewriter, scf::ForOp loop,
                               BlockArgument first) {
  auto users = first.getUsers();
  auto view = llvm::find_if(users, llvm::IsaPred<CastOp, ExternalLoadOp>);
  if (view == users.end())
    return rewriter.notifyMatchFailure(loop, "it does not view the argument");
  SmallVector<BlockArgument> cycle = getViewedCycle(loop, first, *view);
  if (cycle.empty())
    return rewriter.notifyMatchFailure(loop,
                                       "it does more than permute and view");

  rewriter.setInsertionPoint(loop);
  splitOffResults(rewriter, loop, cycle);
  Type type = (*view)->getResult(0).getType();
  for (BlockArgument argument : cycle) {
    OpOperand *init = loop.getTiedLoopInit(argument);
    Operation *outer = rewriter.clone(**view);
    outer->setOperand(0, init->get());
    rewriter.modifyOpInPlace(loop, [&] {
      init->set(outer->getResult(0));
      argument.setType(type);
      loop.getTiedLoopResult(argument).setType(type);
    });
  }
  for (BlockArgument argument : cycle)
    for (Operation *user : llvm::to_vector(argument.getUsers()))
      if (!isa<scf::YieldOp>(user))
        rewriter.replaceOp(user, argument);
  return success();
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
    mergeViews(rewriter, getOperation());
    getOperation()->walk([&](Operation *op) {
      if (auto apply = dyn_cast<ApplyOp>(op))
        normalizeBlock(rewriter, apply);
      else if (auto store = dyn_cast<ExternalStoreOp>(op);
               isa<ReduceOp>(op) || (store && writesBackToItself(store)))
        rewriter.eraseOp(op);
    });
    getOperation()->walk([&](scf::ForOp loop) {
      // An external load may be followed by a cast.
      for (BlockArgument argument : loop.getRegionIterArgs())
        while (succeeded(carryView(rewriter, loop, argument))) {
        }
    });
    mergeViews(rewriter, getOperation());
  }
};
} // namespace

} // namespace hilt::stencil
