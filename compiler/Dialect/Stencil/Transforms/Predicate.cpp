#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/CodeBudget.h"
#include "compiler/Dialect/Stencil/Transforms/ControlFlow.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"
#include "compiler/Dialect/Utils/Branches.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace hilt::stencil {

#define GEN_PASS_DEF_STENCILPREDICATEPASS
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

/// The element in `wrapped`, or `old` where it is absent. The block has no
/// branches, so only selects lie between a wrapper and the terminator.
static Value createElement(OpBuilder &builder, Value wrapped, Value old) {
  IRMapping elements;
  for (Operation &op : *wrapped.getParentBlock()) {
    if (op.getNumResults() != 1 ||
        op.getResult(0).getType() != wrapped.getType())
      continue;
    if (auto select = dyn_cast<arith::SelectOp>(op)) {
      elements.map(select.getResult(),
                   builder.createOrFold<arith::SelectOp>(
                       select.getLoc(), select.getCondition(),
                       elements.lookup(select.getTrueValue()),
                       elements.lookup(select.getFalseValue())));
    } else {
      Value element = cast<StoreResultOp>(op).getValue();
      elements.map(op.getResult(0), element ? element : old);
    }
  }
  return elements.lookup(wrapped);
}

/// To leave a point alone is to write its old value. An output that is always
/// absent goes, which may leave the apply with none.
///   before: apply() outs (%g) { return %c ? store_result %x : store_result }
///   after:  apply(%old = %g) outs (%g) { return %c ? %x : %old[0] }
static void unwrapResults(RewriterBase &rewriter, ApplyOp apply) {
  ReturnOp terminator = apply.getReturn();
  rewriter.setInsertionPoint(terminator);
  SmallVector<Value> outs;
  SmallVector<Value> elements;
  // Adding an argument moves the operands.
  SmallVector<Value> fields(apply.getOuts());
  for (auto [field, returned] :
       llvm::zip_equal(fields, terminator.getValues())) {
    Value element = returned;
    if (isa<ResultType>(returned.getType())) {
      Value old = AccessOp::create(rewriter, terminator.getLoc(),
                                   getOrAddArg(rewriter, apply, field),
                                   Point(apply.getRank()));
      element = createElement(rewriter, returned, old);
      if (element == old)
        continue;
    }
    outs.push_back(field);
    elements.push_back(element);
  }
  rewriter.modifyOpInPlace(apply, [&] {
    apply.getOutsMutable().assign(outs);
    terminator.getValuesMutable().assign(elements);
  });
}

static LogicalResult predicate(RewriterBase &rewriter, ApplyOp apply,
                               CodeBudget &budget) {
  if (!containsOp<scf::ForOp, scf::IfOp, scf::IndexSwitchOp, StoreResultOp>(
          apply))
    return rewriter.notifyMatchFailure(apply, "it has nothing to remove");
  if (apply.getReturn().getUnroll())
    return rewriter.notifyMatchFailure(apply, "it is unrolled");

  rewriter.setInsertionPoint(apply);
  auto draft = cast<ApplyOp>(rewriter.clone(*apply));
  unrollLoops(rewriter, draft);
  if (!canFlatten(draft) || containsOp<DynAccessOp>(draft)) {
    rewriter.eraseOp(draft);
    return rewriter.notifyMatchFailure(apply, "it has no straight-line form");
  }
  if (!budget.replaceOrDiscard(rewriter, apply, draft))
    return rewriter.notifyMatchFailure(apply, "its loops are too long");

  flattenBranches(rewriter, draft);
  unwrapResults(rewriter, draft);
  if (draft.getOuts().empty())
    rewriter.eraseOp(draft);
  else
    simplifyBody(rewriter, draft);
  return success();
}

namespace {
struct Predicate final : impl::StencilPredicatePassBase<Predicate> {
  using Base::Base;

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    CodeBudget budget(getOperation(), maxOps);
    bool changed = false;
    for (ApplyOp apply : getMeshCandidates(getOperation()))
      changed |= succeeded(predicate(rewriter, apply, budget));
    if (!changed)
      markAllAnalysesPreserved();
  }
};
} // namespace

} // namespace hilt::stencil
