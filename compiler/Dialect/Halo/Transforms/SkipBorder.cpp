// halo-skip-border: gives border tiles a program that only serves neighbours.

#include "compiler/Dialect/Halo/IR/Halo.h"
#include "compiler/Dialect/Halo/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_SKIPBORDERPASS
#include "compiler/Dialect/Halo/Transforms/Passes.h.inc"

namespace {

bool fillsGhosts(linalg::LinalgOp op) {
  auto exchange = dyn_cast<ExchangeOp>(op->getParentOp());
  return exchange && op->getBlock() == exchange.getChunkBlock() &&
         linalg::isaCopyOpInterface(op);
}

void dropWork(Block &block) {
  block.walk([](Operation *op) {
    auto computation = dyn_cast<linalg::LinalgOp>(op);
    auto copy = dyn_cast<device::CopyOp>(op);
    if ((computation && !fillsGhosts(computation)) ||
        (copy && device::isGlobal(copy.getTarget().getType())))
      op->erase();
  });
}

///   before: allocate; load; exchange and compute; store
///   after:  allocate
///           scf.if halo.is_border { load; exchange }
///           else                  { load; exchange and compute; store }
void split(device::LaunchOp launch, PartitionAttr partition) {
  // Both programs keep each buffer in one place.
  SmallVector<Operation *> work;
  for (Operation &op : *launch.getBody())
    if (auto alloc = dyn_cast<memref::AllocOp>(op);
        !alloc || !alloc.getType().hasStaticShape())
      work.push_back(&op);

  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(launch.getLoc(), launch.getBody());
  auto branch =
      scf::IfOp::create(builder, IsBorderOp::create(builder, partition),
                        /*withElseRegion=*/true);
  builder.setInsertionPoint(branch.thenYield());
  IRMapping mapping;
  for (Operation *op : work) {
    builder.clone(*op, mapping);
    op->moveBefore(branch.elseYield());
  }
  dropWork(*branch.thenBlock());
  // Its result only says whether anything was dead.
  IRRewriter rewriter(launch.getContext());
  (void)runRegionDCE(rewriter, branch.getThenRegion());
}

struct SkipBorder final : impl::SkipBorderPassBase<SkipBorder> {
  void runOnOperation() override {
    getOperation()->walk([&](device::LaunchOp launch) {
      PartitionAttr partition;
      WalkResult result = launch.walk([&](ExchangeOp exchange) -> WalkResult {
        if (!exchange.getPartition().hasRing())
          return success();
        partition = exchange.getPartition();
        if (exchange.getYield())
          return exchange.emitOpError("must have its stores materialised");
        return success();
      });
      if (result.wasInterrupted())
        return signalPassFailure();
      if (partition)
        split(launch, partition);
    });
  }
};

} // namespace
} // namespace hilt::halo
