// convert-stencil-to-halo: turns applies on blocks into exchanges and the work
// of one tile.

#include "compiler/Conversion/StencilToDevice/ApplyLowering.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/Utils/Options.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_CONVERTSTENCILTOHALOPASS
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

namespace {

using stencil::ApplyOp;
using stencil::Box;

/// No exchange is under way while blocks are loaded or stored.
constexpr unsigned GlobalChannel = 0;

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

/// The views of the tile's share of `range`: in the block, and in global
/// memory.
FailureOr<std::pair<Value, Value>> buildShares(ImplicitLocOpBuilder &builder,
                                               Operation *op, Blocks &blocks,
                                               Value local, Value global,
                                               const Box &range) {
  BlockOp block = blocks.lookup(local);
  if (!block || blocks.lookup(global) || !block.getWindow().contains(range))
    return op->emitOpError()
           << "must copy between global memory and the window of a block";
  TileBox cell = Tile(builder, block.getPartition()).getCell();
  TileBox held = block.getReadOnly() ? cell.grow(block.getGhosts()) : cell;
  TileBox share = held.project(block.getAxes()).intersect(range);

  Placement whole = Placement::ofField(builder, global);
  Value inBlock = blocks.place(builder, local, cell).view(builder, share);
  return std::pair(inBlock, whole.view(builder, share));
}

LogicalResult lower(LoadOp load, Blocks &blocks) {
  ImplicitLocOpBuilder builder(load.getLoc(), load);
  auto views = buildShares(builder, load, blocks, load.getTarget(),
                           load.getSource(), load.getRange());
  if (failed(views))
    return failure();
  device::CopyOp::create(builder, views->second, views->first, GlobalChannel);
  // A run of loads waits for global memory only once.
  if (!isa_and_present<LoadOp>(load->getNextNode()))
    device::FenceOp::create(builder, device::UnitSet::channel(GlobalChannel));
  return success();
}

LogicalResult lower(StoreOp store, Blocks &blocks) {
  ImplicitLocOpBuilder builder(store.getLoc(), store);
  auto views = buildShares(builder, store, blocks, store.getSource(),
                           store.getTarget(), store.getRange());
  if (failed(views))
    return failure();
  device::FenceOp::create(builder, device::UnitSet::vector());
  device::CopyOp::create(builder, views->first, views->second, GlobalChannel);
  if (!isa_and_present<StoreOp>(store->getNextNode()))
    device::FenceOp::create(builder, device::UnitSet::channel(GlobalChannel));
  return success();
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

struct ConvertStencilToHalo final
    : impl::ConvertStencilToHaloPassBase<ConvertStencilToHalo> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(verifyPositive(getOperation(), {&chunks})))
      return signalPassFailure();
    WalkResult result = getOperation()->walk(
        [&](device::LaunchOp launch) { return WalkResult(convert(launch)); });
    if (result.wasInterrupted())
      signalPassFailure();
  }

  LogicalResult convert(device::LaunchOp launch) {
    SmallVector<Operation *> ops;
    launch.walk([&](Operation *op) {
      if (isa<LoadOp, StoreOp, ApplyOp>(op))
        ops.push_back(op);
    });
    Blocks blocks(launch);
    ApplyLowering applies(blocks, chunks, strictFp);
    for (Operation *op : ops) {
      LogicalResult result =
          llvm::TypeSwitch<Operation *, LogicalResult>(op)
              .Case<LoadOp, StoreOp>([&](auto op) { return lower(op, blocks); })
              .Case([&](ApplyOp op) { return applies.lower(op); });
      if (failed(result))
        return failure();
    }
    for (Operation *op : ops)
      op->erase();
    blocks.replaceWithBuffers();
    return success();
  }
};

} // namespace
} // namespace hilt::halo
