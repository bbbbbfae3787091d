#include "compiler/Dialect/Stencil/Transforms/CodeBudget.h"

using namespace mlir;

namespace hilt::stencil {

/// What it takes to find an apply's views and to exchange its halos.
constexpr int64_t OpsPerApply = 16;

int64_t countOps(Operation *root) {
  int64_t count = 0;
  root->walk([&](Operation *op) {
    if (op != root && !op->hasTrait<OpTrait::ConstantLike>())
      ++count;
  });
  return count;
}

static int64_t getCost(ArrayRef<ApplyOp> applies) {
  int64_t cost = 0;
  for (ApplyOp apply : applies)
    cost += OpsPerApply + countOps(apply);
  return cost;
}

CodeBudget::CodeBudget(Operation *root, int64_t maxOps) : remaining(maxOps) {
  root->walk([&](ApplyOp apply) { remaining -= getCost(apply); });
}

bool CodeBudget::replaceOrDiscard(RewriterBase &rewriter, ArrayRef<ApplyOp> old,
                                  ArrayRef<ApplyOp> drafts) {
  int64_t growth = getCost(drafts) - getCost(old);
  bool fits = growth <= std::max<int64_t>(remaining, 0);
  if (fits) {
    remaining -= growth;
    rewriter.replaceAllOpUsesWith(old.front(), drafts.front());
  }
  for (ApplyOp apply : fits ? old : drafts)
    rewriter.eraseOp(apply);
  return fits;
}

} // namespace hilt::stencil
