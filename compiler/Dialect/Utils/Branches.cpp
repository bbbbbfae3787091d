#include "compiler/Dialect/Utils/Branches.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt {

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

bool canLeaveBranch(Operation *op) {
  return op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         (isSpeculatable(op) || needsGuard(op));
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

void flattenBranches(RewriterBase &rewriter, Operation *root) {
  OpBuilder::InsertionGuard guard(rewriter);
  // Inner branches go first. One without results has no effect at all.
  root->walk([&](Operation *op) {
    if (isa<scf::IfOp, scf::IndexSwitchOp>(op) && op->use_empty())
      rewriter.eraseOp(op);
    else if (auto branch = dyn_cast<scf::IfOp>(op))
      flatten(rewriter, branch);
    else if (auto choice = dyn_cast<scf::IndexSwitchOp>(op))
      flatten(rewriter, choice);
  });
}

void branchForSelect(RewriterBase &rewriter, arith::SelectOp op) {
  auto yield = [](Value choice) {
    return [choice](OpBuilder &builder, Location loc) {
      scf::YieldOp::create(builder, loc, choice);
    };
  };
  rewriter.replaceOpWithNewOp<scf::IfOp>(op, op.getCondition(),
                                         yield(op.getTrueValue()),
                                         yield(op.getFalseValue()));
}

} // namespace hilt
