#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_MARKNESTEDINDICESPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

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
