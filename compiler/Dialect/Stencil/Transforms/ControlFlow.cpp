#include "compiler/Dialect/Stencil/Transforms/ControlFlow.h"

#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/CodeBudget.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt::stencil {

SmallVector<ApplyOp> getMeshCandidates(Operation *root) {
  auto fitsMesh = [](Type type) {
    auto field = dyn_cast<FieldType>(type);
    if (!field)
      return type.isIntOrIndexOrFloat();
    Type element = field.getElementType();
    return isLaneElement(element);
  };
  SmallVector<ApplyOp> applies;
  root->walk([&](ApplyOp apply) {
    if (apply.isBufferForm() &&
        llvm::all_of(apply->getOperandTypes(), fitsMesh))
      applies.push_back(apply);
  });
  return applies;
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

///   before: %r = scf.for %i = 0 to 2 iter_args(%s = %x) { yield f(%i, %s) }
///   after:  %s = f(0, %x)
///           %r = f(1, %s)
/// `room` is the number of operations that may still be made.
static LogicalResult unroll(RewriterBase &rewriter, scf::ForOp loop,
                            int64_t &room) {
  APInt position;
  APInt step;
  if (!matchPattern(loop.getLowerBound(), m_ConstantInt(&position)) ||
      !matchPattern(loop.getStep(), m_ConstantInt(&step)) ||
      !step.isStrictlyPositive())
    return rewriter.notifyMatchFailure(loop, "start or step is not constant");
  std::optional<APInt> trips = loop.getStaticTripCount();
  int64_t size = countOps(loop);
  if (!trips || trips->ugt(room / size))
    return rewriter.notifyMatchFailure(loop, "trips are unknown or too many");
  room -= size * static_cast<int64_t>(trips->getZExtValue());

  rewriter.setInsertionPoint(loop);
  Value counter = loop.getInductionVar();
  SmallVector<Value> carried(loop.getInitArgs());
  for (uint64_t trip = 0; trips->ugt(trip); ++trip, position += step) {
    IRMapping mapping;
    mapping.map(counter, arith::ConstantOp::create(
                             rewriter, loop.getLoc(),
                             IntegerAttr::get(counter.getType(), position)));
    mapping.map(loop.getRegionIterArgs(), carried);
    for (Operation &op : loop.getBody()->without_terminator())
      rewriter.clone(op, mapping);
    carried = llvm::map_to_vector(loop.getYieldedValues(), [&](Value value) {
      return mapping.lookupOrDefault(value);
    });
  }
  rewriter.replaceOp(loop, carried);
  return success();
}

void unrollLoops(RewriterBase &rewriter, ApplyOp apply) {
  OpBuilder::InsertionGuard guard(rewriter);
  // Outer loops go first, since inner bounds may follow from their counters.
  for (bool changed = true; changed;) {
    simplifyBody(rewriter, apply);
    int64_t room = std::max<int64_t>(0, MaxDraftOps - countOps(apply));
    changed = false;
    apply.walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
      changed |= succeeded(unroll(rewriter, loop, room));
      return WalkResult::skip();
    });
  }
}

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

/// Whether `op` may divide by zero or overflow a division, which it cannot if
/// its second operand is 1. Upstream calls some of these speculatable.
static bool needsGuard(Operation *op) {
  APInt constant;
  return isa<arith::CeilDivSIOp, arith::CeilDivUIOp, arith::DivSIOp,
             arith::DivUIOp, arith::FloorDivSIOp, arith::RemSIOp,
             arith::RemUIOp, index::CeilDivSOp, index::CeilDivUOp,
             index::DivSOp, index::DivUOp, index::FloorDivSOp, index::RemSOp,
             index::RemUOp, math::IPowIOp>(op) &&
         !(matchPattern(op->getOperand(1), m_ConstantInt(&constant)) &&
           constant.isStrictlyPositive());
}

static bool canFlatten(Operation *op) {
  auto isScalar = [](Type type) {
    if (auto wrapped = dyn_cast<ResultType>(type))
      type = wrapped.getElementType();
    return type.isIntOrIndexOrFloat();
  };
  if (!llvm::all_of(op->getResultTypes(), isScalar))
    return false;
  if (isa<arith::SelectOp, DynAccessOp, scf::IfOp, scf::IndexSwitchOp,
          StoreResultOp>(op))
    return true;
  if (op->getNumRegions() != 0 || !isMemoryEffectFree(op) ||
      llvm::any_of(op->getResultTypes(), llvm::IsaPred<ResultType>))
    return false;
  return isa<ApplyOp>(op->getParentOp()) || isSpeculatable(op) ||
         needsGuard(op);
}

bool canFlatten(ApplyOp apply) {
  return !apply.getBody()
              ->walk([](Operation *op) -> WalkResult {
                return success(canFlatten(op));
              })
              .wasInterrupted();
}

/// Moves one side of `branch` in front of it, and gives what the side yields.
/// The side is taken where `condition` has the value `isTaken`.
///   before: scf.if %c { %q = arith.divsi %x, %y }
///   after:  %safe = arith.select %c, %y, %one
///           %q = arith.divsi %x, %safe
/// Each enclosing branch adds a select of its own. A conjunction would not do,
/// since an inner condition may be poison where the outer one fails.
static SmallVector<Value> hoistSide(RewriterBase &rewriter, Operation *branch,
                                    Block &side, Value condition,
                                    bool isTaken) {
  for (Operation &op : side) {
    if (!needsGuard(&op))
      continue;
    rewriter.setInsertionPoint(&op);
    Value given = op.getOperand(1);
    Value one = arith::ConstantOp::create(rewriter, op.getLoc(),
                                          rewriter.getOneAttr(given.getType()));
    Value safe =
        arith::SelectOp::create(rewriter, op.getLoc(), condition,
                                isTaken ? given : one, isTaken ? one : given);
    rewriter.modifyOpInPlace(&op, [&] { op.setOperand(1, safe); });
  }
  SmallVector<Value> yielded(side.getTerminator()->getOperands());
  rewriter.eraseOp(side.getTerminator());
  rewriter.inlineBlockBefore(&side, branch);
  rewriter.setInsertionPoint(branch);
  return yielded;
}

static SmallVector<Value> createSelects(OpBuilder &builder, Location loc,
                                        Value condition, ValueRange ifTrue,
                                        ValueRange ifFalse) {
  SmallVector<Value> chosen;
  for (auto [a, b] : llvm::zip_equal(ifTrue, ifFalse))
    chosen.push_back(arith::SelectOp::create(builder, loc, condition, a, b));
  return chosen;
}

///   before: %r = scf.if %c { yield %x } else { yield %y }
///   after:  %r = arith.select %c, %x, %y
static void flatten(RewriterBase &rewriter, scf::IfOp op) {
  Value condition = op.getCondition();
  SmallVector<Value> ifTrue =
      hoistSide(rewriter, op, *op.thenBlock(), condition, /*isTaken=*/true);
  SmallVector<Value> ifFalse =
      hoistSide(rewriter, op, *op.elseBlock(), condition, /*isTaken=*/false);
  rewriter.replaceOp(
      op, createSelects(rewriter, op.getLoc(), condition, ifTrue, ifFalse));
}

///   before: %r = scf.index_switch %i case 3 { yield %x } default { yield %y }
///   after:  %r = arith.select (%i == 3), %x, %y
static void flatten(RewriterBase &rewriter, scf::IndexSwitchOp op) {
  Location loc = op.getLoc();
  rewriter.setInsertionPoint(op);
  SmallVector<Value> matches;
  Value anyMatch = arith::ConstantIntOp::create(rewriter, loc, 0, /*width=*/1);
  for (int64_t label : op.getCases()) {
    matches.push_back(arith::CmpIOp::create(
        rewriter, loc, arith::CmpIPredicate::eq, op.getArg(),
        arith::ConstantIndexOp::create(rewriter, loc, label)));
    anyMatch = arith::OrIOp::create(rewriter, loc, anyMatch, matches.back());
  }
  SmallVector<Value> results = hoistSide(rewriter, op, op.getDefaultBlock(),
                                         anyMatch, /*isTaken=*/false);
  for (auto [i, match] : llvm::enumerate(matches)) {
    SmallVector<Value> yielded =
        hoistSide(rewriter, op, op.getCaseBlock(i), match, /*isTaken=*/true);
    results = createSelects(rewriter, loc, match, yielded, results);
  }
  rewriter.replaceOp(op, results);
}

void flattenBranches(RewriterBase &rewriter, ApplyOp apply) {
  OpBuilder::InsertionGuard guard(rewriter);
  // Inner branches go first. One without results has no effect at all.
  apply.walk([&](Operation *op) {
    if (isa<scf::IfOp, scf::IndexSwitchOp>(op) && op->use_empty())
      rewriter.eraseOp(op);
    else if (auto branch = dyn_cast<scf::IfOp>(op))
      flatten(rewriter, branch);
    else if (auto choice = dyn_cast<scf::IndexSwitchOp>(op))
      flatten(rewriter, choice);
  });
}

} // namespace hilt::stencil
