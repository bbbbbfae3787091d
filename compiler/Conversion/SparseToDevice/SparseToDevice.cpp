// The sparsifier's loops on global memory become launches.

#include "compiler/Conversion/SparseToDevice/OuterLoops.h"
#include "compiler/Conversion/SparseToDevice/Passes.h"
#include "compiler/Conversion/SparseToDevice/Raising.h"
#include "compiler/Conversion/SparseToDevice/SparseLaunch.h"
#include "compiler/Conversion/SparseToDevice/SparseLoops.h"
#include "compiler/Conversion/Utils/Matching.h"
#include "compiler/Conversion/Utils/Options.h"
#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::sparse {

#define GEN_PASS_DEF_CONVERTSPARSELOOPSTODEVICEPASS
#include "compiler/Conversion/SparseToDevice/Passes.h.inc"

namespace {

/// If the traversal visits every element of its output, it can start from what
/// a fill or a copy would have put there. Gives that op, or null.
Operation *takeOverInitializer(Traversal &traversal,
                               const offload::Overlaps &overlaps) {
  const Operand &output = traversal.output;
  auto isStored = [&](Axis axis) {
    return traversal.coordinates[axis.number].array.buffer != nullptr;
  };
  if (!traversal.ownsOutput || traversal.start || output.coordinates.empty() ||
      llvm::any_of(output.coordinates, isStored))
    return nullptr;
  auto type = cast<MemRefType>(output.buffer.getType());
  if (!type.hasStaticShape() || !type.getLayout().isIdentity() ||
      type.getNumElements() != output.countTable())
    return nullptr;
  const std::optional<offload::Initializer> move =
      offload::findInitializer(traversal.root, output.buffer, overlaps);
  if (!move || !(move->isFill() || (move->source.value.getType() == type &&
                                    move->source.map == move->target.map)))
    return nullptr;
  traversal.start = move->source.value;
  return move->op;
}

struct ConvertSparseLoopsToDevicePass final
    : impl::ConvertSparseLoopsToDevicePassBase<ConvertSparseLoopsToDevicePass> {
  using Base::Base;

  Machine getMachine() const {
    return {.columns = columns,
            .rows = rows,
            .scratchpadBytes = scratchpadBytes,
            .width = vectorWidth,
            .linkBytes = linkBytes,
            .globalBytes = globalBytes,
            .crossbars = crossbars,
            .crossbarRows = crossbarRows,
            .crossbarColumns = crossbarColumns,
            .adcCount = adcCount,
            .chunkEntries = chunkEntries,
            .wholeRows = wholeRows,
            .doubleBuffer = doubleBuffer};
  }

  llvm::Error offloadTraversal(Operation *root) {
    const offload::Overlaps overlaps(
        root->getParentOfType<FunctionOpInterface>());
    llvm::Expected<Traversal> traversal = raiseLoops(root, overlaps);
    if (!traversal)
      return traversal.takeError();
    Type element = traversal->body.result.getType();
    if (strictFp && isa<FloatType>(element) && traversal->reducesEntries())
      return llvm::createStringError(
          "sw.strict_fp keeps the order of its reduction");
    // A reduction that the loops return gathers in a buffer of its own.
    memref::AllocOp total;
    if (!traversal->output.buffer) {
      OpBuilder builder(root);
      total = memref::AllocOp::create(builder, root->getLoc(),
                                      MemRefType::get({}, element));
      traversal->output.buffer = total;
    }
    SmallVector<Strips, 0> parts = cutIntoStrips(*traversal, getMachine());
    if (parts.empty()) {
      if (total)
        total.erase();
      return llvm::createStringError("its operands do not fit a scratchpad");
    }

    Operation *initializer =
        parts.front().traversal.loops == traversal->loops
            ? takeOverInitializer(parts.front().traversal, overlaps)
            : nullptr;
    const SmallVector<OpResult> results = getUsedResults(root);
    ImplicitLocOpBuilder builder(root->getLoc(), root);
    for (OpResult result : results)
      memref::StoreOp::create(builder, Carried::of(result).first,
                              traversal->output.buffer);
    llvm::for_each(parts, emitLaunch);
    for (OpResult result : results)
      result.replaceAllUsesWith(
          memref::LoadOp::create(builder, traversal->output.buffer));
    if (initializer)
      initializer->erase();
    root->erase();
    return llvm::Error::success();
  }

  void convert(Operation *root) {
    llvm::Error error = offloadTraversal(root);
    if (!error)
      return;
    const std::string reason = llvm::toString(std::move(error));
    auto loop = dyn_cast<scf::ForOp>(root);
    if (!loop || !hasIndependentSteps(loop))
      return declineOffload(root, reason);
    emitRemark(root->getLoc())
        << "a sparse loop runs on the control cores of all tiles: " << reason;
    spreadSteps(loop, columns, rows);
  }

  void runOnOperation() override {
    if (failed(verifyPositive(getOperation(),
                              {&columns, &rows, &vectorWidth, &linkBytes,
                               &globalBytes, &crossbarRows, &crossbarColumns,
                               &adcCount})))
      return signalPassFailure();
    SmallVector<Operation *> roots;
    getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isSparseLoop(op))
        roots.push_back(op);
      return isSparseLoop(op) || isa<device::LaunchOp>(op)
                 ? WalkResult::skip()
                 : WalkResult::advance();
    });
    for (Operation *root : roots)
      convert(root);
  }
};

} // namespace
} // namespace hilt::sparse
