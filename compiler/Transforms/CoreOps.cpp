// The passes for the work that no unit has taken, and that stays on the control
// core.

#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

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

InFlightDiagnostic remarkOnCore(Operation *op) {
  return emitRemark(op->getLoc())
         << op->getName().getStringRef() << " runs on the control core: ";
}

/// Remarks on the loops that access single elements, and on the first op on
/// vectors of each block.
void reportUnstructuredWork(Operation *root) {
  DenseSet<Operation *> loops;
  DenseSet<Block *> blocks;
  root->walk<WalkOrder::PreOrder>(
      [&](Operation *op) {
        if (isa<device::LaunchOp, linalg::LinalgOp, stencil::ApplyOp>(op))
          return WalkResult::skip();
        if (isa_and_present<vector::VectorDialect>(op->getDialect()) &&
            blocks.insert(op->getBlock()).second)
          remarkOnCore(op) << "the units take linalg ops, not ops on vectors";
        if (auto loop = op->getParentOfType<LoopLikeOpInterface>();
            loop && isa<memref::LoadOp, memref::StoreOp>(op) &&
            loops.insert(loop).second)
          remarkOnCore(loop)
              << "the units take linalg ops, not loops over elements";
        return WalkResult::advance();
      });
}

struct ReportCoreOpsPass final
    : impl::ReportCoreOpsPassBase<ReportCoreOpsPass> {
  void runOnOperation() override {
    for (Operation *op :
         findCoreOps<linalg::LinalgOp, stencil::ApplyOp>(getOperation())) {
      auto reason = dyn_cast_if_present<StringAttr>(
          op->removeDiscardableAttr(DeclinedAttrName));
      remarkOnCore(op) << (reason ? reason.getValue()
                                  : "no pass offloads this kind of op");
    }
    reportUnstructuredWork(getOperation());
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
