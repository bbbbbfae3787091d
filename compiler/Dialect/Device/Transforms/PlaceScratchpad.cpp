#include "compiler/Dialect/Device/Transforms/PlaceScratchpad.h"

#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <map>

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_PLACESCRATCHPADPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

/// First fit, in the order of the program.
class Arena {
public:
  int64_t allocate(int64_t bytes) {
    bytes = llvm::alignTo(std::max<int64_t>(bytes, 1), BufferAlignment);
    int64_t offset = 0;
    for (auto [begin, end] : taken) {
      if (begin - offset >= bytes)
        break;
      offset = end;
    }
    taken[offset] = offset + bytes;
    peak = std::max(peak, offset + bytes);
    return offset;
  }
  void free(int64_t offset) { taken.erase(offset); }
  int64_t getPeak() const { return peak; }

private:
  std::map<int64_t, int64_t> taken;
  int64_t peak = 0;
};

struct Layout {
  llvm::MapVector<Value, int64_t> offsets;
  SmallVector<memref::DeallocOp> deallocs;
  int64_t bytes;
};

FailureOr<Layout> layOutBuffers(LaunchOp launch) {
  Arena arena;
  llvm::MapVector<Value, int64_t> offsets;
  SmallVector<memref::DeallocOp> deallocs;
  WalkResult result = launch.walk([&](Operation *op) -> WalkResult {
    if (auto alloc = dyn_cast<memref::AllocOp>(op);
        alloc && isScratchpad(alloc.getType())) {
      MemRefType type = alloc.getType();
      if (!type.hasStaticShape() || !type.getLayout().isIdentity())
        return op->emitOpError(
            "needs a static shape and no layout in the scratchpad");
      offsets[alloc] =
          arena.allocate(type.getNumElements() * getElementBytes(type));
    } else if (auto dealloc = dyn_cast<memref::DeallocOp>(op);
               dealloc && isScratchpad(dealloc.getMemref().getType())) {
      Value buffer = dealloc.getMemref();
      if (offsets.contains(buffer) && buffer.getParentBlock() == op->getBlock())
        arena.free(offsets[buffer]);
      deallocs.push_back(dealloc);
    }
    return success();
  });
  if (result.wasInterrupted())
    return failure();
  return Layout{std::move(offsets), std::move(deallocs), arena.getPeak()};
}

LogicalResult placeBuffers(LaunchOp launch, int64_t available) {
  FailureOr<Layout> layout = layOutBuffers(launch);
  if (failed(layout))
    return failure();
  if (layout->bytes > available)
    return emitInfeasible(launch.getLoc())
           << "each tile needs " << layout->bytes
           << " bytes of scratchpad for its buffers, but hw.spm_kib leaves "
           << available;

  IRRewriter rewriter(launch);
  for (memref::DeallocOp dealloc : layout->deallocs)
    rewriter.eraseOp(dealloc);
  for (auto [buffer, offset] : layout->offsets) {
    rewriter.setInsertionPoint(buffer.getDefiningOp());
    rewriter.replaceOpWithNewOp<BufferOp>(buffer.getDefiningOp(),
                                          buffer.getType(), offset);
  }
  return success();
}

struct PlaceScratchpadPass final
    : impl::PlaceScratchpadPassBase<PlaceScratchpadPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](LaunchOp launch) {
      if (failed(placeBuffers(launch, bytes)))
        signalPassFailure();
    });
  }
};

} // namespace

FailureOr<int64_t> measureBuffers(LaunchOp launch) {
  FailureOr<Layout> layout = layOutBuffers(launch);
  if (failed(layout))
    return failure();
  return layout->bytes;
}

} // namespace hilt::device
