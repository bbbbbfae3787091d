#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Transforms/Core/CoreOps.h"
#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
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

/// Gives the places of the sparsifier's loops that no launch has taken.
DenseSet<Location> reportSparseLoops(Operation *root) {
  DenseSet<Location> places;
  for (Operation *loop : findCoreOps<scf::ForOp, scf::WhileOp>(root))
    if (auto reason = dyn_cast_if_present<StringAttr>(
            loop->removeDiscardableAttr(DeclinedAttrName))) {
      emitRemark(loop->getLoc())
          << "a sparse loop runs on one control core: " << reason.getValue();
      places.insert(loop->getLoc());
    }
  return places;
}

/// Remarks on the loops that access single elements, and on the first op on
/// vectors of each block.
void reportUnstructuredWork(Operation *root) {
  const DenseSet<Location> reported = reportSparseLoops(root);
  DenseSet<Operation *> loops;
  DenseSet<Block *> blocks;
  root->walk<WalkOrder::PreOrder>(
      [&](Operation *op) {
        if (isa<device::LaunchOp, linalg::LinalgOp, stencil::ApplyOp>(op) ||
            (isa<LoopLikeOpInterface>(op) && reported.contains(op->getLoc())))
          return WalkResult::skip();
        // The sparsifier's sorting functions have the place of the entry.
        if (auto function = dyn_cast<func::FuncOp>(op);
            function && function.getName().starts_with("_sparse_"))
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
