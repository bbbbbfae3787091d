#include "compiler/Dialect/Stencil/Transforms/ControlFlow.h"

#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/CodeBudget.h"
#include "compiler/Dialect/Utils/Branches.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt::stencil {

SmallVector<ApplyOp> getMeshCandidates(Operation *root) {
  auto fitsMesh = [](Type type) {
    auto field = dyn_cast<FieldType>(type);
    return field ? isLaneElement(field.getElementType())
                 : type.isIntOrIndexOrFloat();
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
  return isa<ApplyOp>(op->getParentOp()) || canLeaveBranch(op);
}

bool canFlatten(ApplyOp apply) {
  return !apply.getBody()
              ->walk([](Operation *op) -> WalkResult {
                return success(canFlatten(op));
              })
              .wasInterrupted();
}

} // namespace hilt::stencil
