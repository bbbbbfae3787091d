#include "compiler/Transforms/Core/CoreOps.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_CONVERTCORELINALGTOLOOPSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

struct ConvertCoreLinalgToLoopsPass final
    : impl::ConvertCoreLinalgToLoopsPassBase<ConvertCoreLinalgToLoopsPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    for (Operation *op : findCoreOps<linalg::LinalgOp>(getOperation())) {
      auto linalgOp = cast<linalg::LinalgOp>(op);
      rewriter.setInsertionPoint(op);
      if (!linalgOp.hasPureBufferSemantics() ||
          failed(linalg::linalgOpToLoops(rewriter, linalgOp))) {
        op->emitOpError("cannot become loops unless it works on buffers");
        return signalPassFailure();
      }
      rewriter.eraseOp(op);
    }
  }
};

} // namespace
} // namespace hilt
