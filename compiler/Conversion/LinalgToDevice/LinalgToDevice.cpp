// Linalg ops on global memory become launches on the vector units.

#include "compiler/Conversion/LinalgToDevice/Passes.h"
#include "compiler/Conversion/LinalgToDevice/VectorLaunch.h"
#include "compiler/Conversion/LinalgToDevice/VectorSplit.h"
#include "compiler/Conversion/Utils/Bodies.h"
#include "compiler/Conversion/Utils/Options.h"
#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using linalg::LinalgOp;

namespace hilt::offload {

#define GEN_PASS_DEF_CONVERTLINALGTODEVICEPASS
#include "compiler/Conversion/LinalgToDevice/Passes.h.inc"

namespace {

/// A split takes more launches, and so more code, which this gain must repay.
constexpr double MinSplitGain = 1.2;
/// With so many results a tile is busy, and no split is even tried.
constexpr int64_t ManyResultsPerTile = 64;

/// Whether --convert-copies-to-device is the pass for `op`.
bool isPlainMove(LinalgOp op) {
  const std::optional<Move> move = matchMove(op);
  if (!move)
    return false;
  Type element = getElementTypeOrSelf(move->target.value);
  return !element.isInteger(1) && !element.isIndex();
}

/// Emits the work as one launch, or as a split reduction if that is faster.
void emitFastest(const VectorWork &work, const VectorMachine &machine) {
  const int64_t tiles = machine.columns * machine.rows;
  auto result = cast<MemRefType>(work.outputs.front().access.value.getType());
  const bool hasFewResults =
      result.hasStaticShape() &&
      result.getNumElements() < tiles * ManyResultsPerTile;
  const std::optional<SplitWork> split =
      hasFewResults ? splitReduction(work, tiles) : std::nullopt;
  if (!split)
    return emitVectorLaunch(work, machine);

  double cycles = 0;
  for (const VectorWork &step : split->steps)
    cycles += estimateVectorLaunch(step, machine);
  const bool pays = cycles * MinSplitGain < estimateVectorLaunch(work, machine);
  for (const VectorWork &step : pays ? ArrayRef(split->steps) : ArrayRef(work))
    emitVectorLaunch(step, machine);
  for (Operation *op : split->ops)
    if (!pays || isa<LinalgOp>(op))
      op->erase();
}

struct ConvertLinalgToDevicePass final
    : impl::ConvertLinalgToDevicePassBase<ConvertLinalgToDevicePass> {
  using Base::Base;

  /// Last op first, since an op may take over an earlier one.
  SmallVector<VectorWork> findWork() {
    const Overlaps overlaps(getOperation());
    const SmallVector<LinalgOp> candidates = findCandidates(getOperation());
    SmallVector<VectorWork> found;
    DenseSet<Operation *> initializers;
    for (LinalgOp op : llvm::reverse(candidates)) {
      if (initializers.contains(op) || isPlainMove(op))
        continue;
      llvm::Expected<VectorWork> work = matchVectorWork(op, overlaps, strictFp);
      if (!work) {
        declineOffload(op, llvm::toString(work.takeError()));
        continue;
      }
      for (const VectorWork::Output &output : work->outputs)
        if (output.initializer)
          initializers.insert(output.initializer);
      found.push_back(std::move(*work));
    }
    return found;
  }

  void runOnOperation() override {
    if (failed(verifyPositive(getOperation(), {&columns, &rows, &vectorWidth,
                                               &linkBytes, &globalBytes})))
      return signalPassFailure();
    const VectorMachine machine{.columns = columns,
                                .rows = rows,
                                .scratchpadBytes = scratchpadBytes,
                                .width = vectorWidth,
                                .linkBytes = linkBytes,
                                .globalBytes = globalBytes,
                                .maxPoints = tilePoints,
                                .doubleBuffer = doubleBuffer};
    for (const VectorWork &work : findWork()) {
      flattenLaneBranches(work.op);
      emitFastest(work, machine);
      for (const VectorWork::Output &output : work.outputs)
        if (output.initializer)
          output.initializer->erase();
      work.op->erase();
    }
  }
};

} // namespace
} // namespace hilt::offload
