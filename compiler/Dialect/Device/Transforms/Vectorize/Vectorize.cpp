// device-vectorize: turns the linalg ops of launches into descriptors.

#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/PlaceScratchpad.h"
#include "compiler/Dialect/Device/Transforms/UniformOps.h"
#include "compiler/Dialect/Device/Transforms/Vectorize/CoreRemarks.h"
#include "compiler/Dialect/Device/Transforms/Vectorize/LoopOrder.h"
#include "compiler/Dialect/Device/Transforms/Vectorize/Moves.h"
#include "compiler/Dialect/Device/Transforms/Vectorize/Pieces.h"
#include "compiler/Dialect/Device/Transforms/Vectorize/StreamOperands.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_VECTORIZEPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

LogicalResult checkViews(linalg::LinalgOp op) {
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isa<ShapedType>(operand.get().getType()))
      continue;
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    if (!type || !(isScratchpad(type) || isStream(type)) || !type.isStrided() ||
        !type.getElementType().isSignlessIntOrIndexOrFloat())
      return op->emitOpError("cannot give the vector unit an operand of type ")
             << operand.get().getType();
    AffineMap map = op.getMatchingIndexingMap(&operand);
    if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
      return op->emitOpError("has the indexing map ")
             << AffineMapAttr::get(map)
             << ", but the vector unit needs projected permutations";
  }
  if (op.getNumDpsInits() == 0)
    return op->emitOpError("has no output for the vector unit to write");
  return success();
}

/// A gather takes one index.
///   before: memref.load %table[%i, %j] : memref<4x8xf32>
///   after:  memref.load %row[8 * %i + %j] : memref<32xf32>
void flattenTable(linalg::LinalgOp op, memref::LoadOp load) {
  MemRefType type = load.getMemRefType();
  if (!isScratchpad(type) || !type.isStrided() ||
      (type.getRank() == 1 && type.isLastDimUnitStride()))
    return;
  ImplicitLocOpBuilder before(op.getLoc(), op);
  ImplicitLocOpBuilder inside(load.getLoc(), load);
  const StridedView table = StridedView::of(before, load.getMemRef());
  const Index one(before, 1);
  Index length = one;
  Index position(inside, 0);
  for (auto [index, size, stride] :
       llvm::zip_equal(load.getIndices(), table.sizes, table.strides)) {
    length = length + (size - 1) * stride;
    position = position + Index(inside, index) * stride;
  }
  load.setMemRef(
      StridedView{table.buffer, table.offset, {length}, {one}}.build(before));
  load.getIndicesMutable().assign(position.getValue());
}

LogicalResult runOnCore(linalg::LinalgOp op) {
  if (!remarkOnCoreOps(llvm::to_vector(
          llvm::make_pointer_range(op.getBlock()->without_terminator()))))
    emitRemark(op.getLoc())
        << op->getName().getStringRef()
        << " runs on the control core: it must reduce in order, and has too "
           "few results for the vector unit";
  IRRewriter rewriter(op);
  FenceOp::create(rewriter, op.getLoc(), UnitSet::vector());
  return linalg::linalgOpToLoops(rewriter, op);
}

struct VectorizePass final : impl::VectorizePassBase<VectorizePass> {
  using Base::Base;

  /// The room for temporaries: what the buffers and the stack leave. The stack
  /// is only estimated, so it never gets more than three quarters.
  FailureOr<int64_t> getFreeBytes(LaunchOp launch) {
    if (scratchpadBytes == 0)
      return std::numeric_limits<int64_t>::max();
    FailureOr<int64_t> taken = measureBuffers(launch);
    if (failed(taken))
      return failure();
    int64_t size = 0;
    launch.walk([&](linalg::LinalgOp op) {
      size += std::ssize(op.getBlock()->getOperations()) + op.getNumDpsInputs();
    });
    int64_t left = scratchpadBytes - *taken;
    return std::max(left - estimateExtraStack(size), left / 4) /
           BufferAlignment * BufferAlignment;
  }

  /// Leaves `op` for the caller to erase.
  LogicalResult vectorize(linalg::LinalgOp op, const LaneResources &resources,
                          Workspace &workspace) {
    if (failed(checkViews(op)))
      return failure();
    hoistUniformOps(op);
    for (Operation &inner : op.getBlock()->without_terminator())
      if (!isa<linalg::IndexOp>(inner) && !canRunInBody(&inner))
        return op->emitOpError("needs '")
               << inner.getName() << "', which the vector unit lacks";
    if (llvm::is_contained(op.getStaticLoopRanges(), 0))
      return success();
    for (auto load : op.getBlock()->getOps<memref::LoadOp>())
      flattenTable(op, load);
    hoistUniformOps(op);

    TaskList list = listTasks(op);
    shortenTasks(list, op.getNumDpsInits());
    const bool isOrdered = !isAssociative(list, strictFp);
    ImplicitLocOpBuilder builder(op.getLoc(), op);
    const LoopNest nest(builder, op, isOrdered);
    if (emitMoves(builder, op, nest, resources.width))
      return success();
    std::optional<BodySchedule> schedule =
        chooseSchedule(op, nest, list, isOrdered, resources);
    if (!schedule)
      return runOnCore(op);
    emitPieces(builder, nest, *schedule, workspace);
    return success();
  }

  void runOnOperation() override {
    getOperation()->walk([&](LaunchOp launch) {
      if (failed(bufferStreamOperands(launch)))
        return signalPassFailure();
      FailureOr<int64_t> freeBytes = getFreeBytes(launch);
      if (failed(freeBytes))
        return signalPassFailure();
      const LaneResources resources{std::max(width.getValue(), 1U),
                                    temporaryElements, *freeBytes};
      Workspace workspace(launch);
      launch.walk([&](linalg::LinalgOp op) {
        if (failed(vectorize(op, resources, workspace)))
          return signalPassFailure();
        op->erase();
      });
    });
  }
};

} // namespace
} // namespace hilt::device
