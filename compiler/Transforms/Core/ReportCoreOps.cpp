#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Transforms/Core/CoreOps.h"
#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_REPORTCOREOPSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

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

} // namespace
} // namespace hilt
