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

/// A buffer's offset leaves `phase` when it is divided by `period`.
struct Alignment {
  int64_t roundUp(int64_t offset) const {
    return llvm::divideCeilSigned(offset - phase, period) * period + phase;
  }

  int64_t period = BufferAlignment;
  int64_t phase = 0;
};

struct Placement {
  memref::AllocOp buffer;
  int64_t bytes;
  Lifetime lifetime;
  Alignment alignment;
  int64_t offset = 0;
};

struct Layout {
  /// In the order of their offsets.
  SmallVector<Placement> placements;
  int64_t bytes = 0;
};

/// A bank serves two reads a cycle. If a descriptor reads three memrefs, and
/// two of them go through the banks in step, the third stalls it whenever it
/// meets them. So a buffer that gathers sums lies an odd number of vectors from
/// those that hold their factors.
Alignment stagger(ArrayRef<OpOperand *> uses) {
  Alignment alignment;
  for (OpOperand *use : uses) {
    auto op = dyn_cast<VectorOp>(use->getOwner());
    if (!op || op.getSources().size() < 3 ||
        op.getSources().back() != op.getTarget() ||
        !llvm::all_of(op.getSources().getTypes(), isScratchpad))
      continue;
    const auto vector = static_cast<int64_t>(llvm::PowerOf2Ceil(
        op.getWidth() * getElementBytes(op.getTarget().getType())));
    alignment.period = std::max(alignment.period, 2 * vector);
    if (use->get() == op.getTarget() && vector >= BufferAlignment)
      alignment.phase = std::max(alignment.phase, vector);
  }
  return alignment;
}

/// Inserts `next` behind all of the sorted `list` whose `key` is not greater.
void insertSorted(SmallVector<Placement> &list, const Placement &next,
                  function_ref<int64_t(const Placement &)> key) {
  auto *position = llvm::partition_point(
      list, [&](const Placement &other) { return key(other) <= key(next); });
  list.insert(position, next);
}

/// Gives each buffer in turn the lowest gap among those that live with it.
Layout fitInOrder(ArrayRef<Placement> buffers) {
  Layout layout;
  for (Placement next : buffers) {
    next.offset = next.alignment.phase;
    for (const Placement &other : layout.placements)
      if (other.lifetime.overlaps(next.lifetime) &&
          other.offset < next.offset + next.bytes)
        next.offset = std::max(
            next.offset, next.alignment.roundUp(other.offset + other.bytes));
    insertSorted(layout.placements, next,
                 [](const Placement &placement) { return placement.offset; });
    layout.bytes = std::max(layout.bytes, next.offset + next.bytes);
  }
  return layout;
}

/// Small buffers that come early can leave gaps that no large one fits.
Layout fit(ArrayRef<Placement> buffers) {
  SmallVector<Placement> bySize;
  for (const Placement &next : buffers)
    insertSorted(bySize, next,
                 [](const Placement &placement) { return -placement.bytes; });
  Layout inOrder = fitInOrder(buffers);
  Layout largestFirst = fitInOrder(bySize);
  return largestFirst.bytes < inOrder.bytes ? largestFirst : inOrder;
}

/// Staggers the buffers if they then fit in `available` bytes.
FailureOr<Layout> layOutBuffers(LaunchOp launch, int64_t available) {
  const Lifetimes lifetimes(launch);
  SmallVector<Placement> buffers;
  WalkResult result = launch.walk([&](memref::AllocOp alloc) -> WalkResult {
    MemRefType type = alloc.getType();
    if (!isScratchpad(type))
      return success();
    if (!type.hasStaticShape() || !type.getLayout().isIdentity())
      return alloc.emitOpError(
          "needs a static shape and no layout in the scratchpad");
    if (!type.getElementType().isIntOrIndexOrFloat())
      return alloc.emitOpError("needs scalar elements in the scratchpad");
    const int64_t bytes =
        std::max<int64_t>(type.getNumElements() * getElementBytes(type), 1);
    buffers.push_back({alloc, Alignment().roundUp(bytes), lifetimes.get(alloc),
                       stagger(lifetimes.getUses(alloc))});
    return success();
  });
  if (result.wasInterrupted())
    return failure();

  if (Layout staggered = fit(buffers); staggered.bytes <= available)
    return staggered;
  for (Placement &placement : buffers)
    placement.alignment = {};
  return fit(buffers);
}

LogicalResult placeBuffers(LaunchOp launch, int64_t available) {
  FailureOr<Layout> layout = layOutBuffers(launch, available);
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
  FailureOr<Layout> layout = layOutBuffers(launch, /*available=*/0);
  if (failed(layout))
    return failure();
  return layout->bytes;
}

} // namespace hilt::device
