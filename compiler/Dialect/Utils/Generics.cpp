#include "compiler/Dialect/Utils/Generics.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace hilt {

linalg::GenericOp toGeneric(RewriterBase &rewriter, linalg::LinalgOp op) {
  if (auto generic = dyn_cast<linalg::GenericOp>(*op))
    return generic;
  const OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(op);
  // It declines only an op that is generic already, or that has no body.
  return *linalg::generalizeNamedOp(rewriter, op);
}

} // namespace hilt
