// The passes for the work that no unit has taken, and that stays on the control
// core.

#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_REPORTCOREOPSPASS
#define GEN_PASS_DEF_CONVERTCORELINALGTOLOOPSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// The ops of these kinds outside launches, inner ones first.
template <typename... OpTypes>
SmallVector<Operation *> findCoreOps(Operation *root) {
  SmallVector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (isa<OpTypes...>(op) && !op->getParentOfType<device::LaunchOp>())
      ops.push_back(op);
  });
  return ops;
}

struct ReportCoreOpsPass final
    : impl::ReportCoreOpsPassBase<ReportCoreOpsPass> {
  void runOnOperation() override {
    for (Operation *op :
         findCoreOps<linalg::LinalgOp, stencil::ApplyOp>(getOperation())) {
      auto reason = dyn_cast_if_present<StringAttr>(
          op->removeDiscardableAttr(DeclinedAttrName));
      emitRemark(op->getLoc())
          << op->getName().getStringRef() << " runs on the control core: "
          << (reason ? reason.getValue() : "no pass offloads this kind of op");
    }
  }
};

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
