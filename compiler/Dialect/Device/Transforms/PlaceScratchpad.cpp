#include "compiler/Dialect/Device/Transforms/PlaceScratchpad.h"

#include "compiler/Dialect/Device/Transforms/Lifetimes.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_PLACESCRATCHPADPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

struct Placement {
  memref::AllocOp buffer;
  int64_t bytes;
  Lifetime lifetime;
  int64_t offset = 0;
};

struct Layout {
  SmallVector<Placement> placements;
  int64_t bytes = 0;
};

/// Gives each buffer in turn the lowest gap among those that live with it.
Layout fitInOrder(ArrayRef<Placement> buffers) {
  // Kept in the order of the offsets.
  Layout layout;
  for (Placement next : buffers) {
    for (const Placement &other : layout.placements)
      if (other.lifetime.overlaps(next.lifetime) &&
          other.offset < next.offset + next.bytes)
        next.offset = std::max(next.offset, other.offset + other.bytes);
    layout.placements.insert(llvm::partition_point(layout.placements,
                                                   [&](const Placement &other) {
                                                     return other.offset <=
                                                            next.offset;
                                                   }),
                             next);
    layout.bytes = std::max(layout.bytes, next.offset + next.bytes);
  }
  return layout;
}

FailureOr<Layout> layOutBuffers(LaunchOp launch) {
  const Lifetimes lifetimes(launch);
  SmallVector<Placement> buffers;
  WalkResult result = launch.walk([&](memref::AllocOp alloc) -> WalkResult {
    MemRefType type = alloc.getType();
    if (!isScratchpad(type))
      return success();
    if (!type.hasStaticShape() || !type.getLayout().isIdentity())
      return alloc.emitOpError(
          "needs a static shape and no layout in the scratchpad");
    int64_t bytes =
        std::max<int64_t>(type.getNumElements() * getElementBytes(type), 1);
    buffers.push_back(
        {alloc,
         llvm::divideCeilSigned(bytes, BufferAlignment) * BufferAlignment,
         lifetimes.get(alloc)});
    return success();
  });
  if (result.wasInterrupted())
    return failure();

  // Small buffers that come early can leave gaps that no large one fits.
  Layout inOrder = fitInOrder(buffers);
  SmallVector<Placement> bySize;
  for (const Placement &next : buffers)
    bySize.insert(llvm::partition_point(bySize,
                                        [&](const Placement &other) {
                                          return other.bytes >= next.bytes;
                                        }),
                  next);
  Layout largestFirst = fitInOrder(bySize);
  return largestFirst.bytes < inOrder.bytes ? largestFirst : inOrder;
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
  launch.walk([&](memref::DeallocOp dealloc) {
    if (isScratchpad(dealloc.getMemref().getType()))
      rewriter.eraseOp(dealloc);
  });
  for (Placement &placement : layout->placements) {
    rewriter.setInsertionPoint(placement.buffer);
    rewriter.replaceOpWithNewOp<BufferOp>(
        placement.buffer, placement.buffer.getType(), placement.offset);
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
