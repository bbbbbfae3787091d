// stencil-tile: runs applies block by block, out of global memory.

#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/StencilToDevice/TiledLaunch.h"
#include "compiler/Conversion/Utils/Options.h"
#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/InterleavedRange.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_STENCILTILEPASS
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

namespace {

using stencil::ApplyOp;

struct StencilTile final : impl::StencilTilePassBase<StencilTile> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(verifyPositive(getOperation(), {&columns, &rows, &vectorWidth,
                                               &linkBytes, &globalBytes})))
      return signalPassFailure();
    resources = {{.columns = columns,
                  .rows = rows,
                  .vectorWidth = vectorWidth,
                  .scratchpadBytes = scratchpadBytes,
                  .linkBytes = linkBytes,
                  .block = block},
                 globalBytes,
                 doubleBuffer};
    for (const ApplyGroup &run : findRuns(getOperation(), fuse)) {
      for (ArrayRef<ApplyOp> rest = run.applies; !rest.empty();) {
        size_t length = chooseLength(rest);
        if (failed(tile(rest.take_front(length))))
          return signalPassFailure();
        rest = rest.drop_front(length);
      }
    }
  }

  /// Nothing if the applies cannot share a launch.
  std::optional<double> estimate(ArrayRef<ApplyOp> applies) {
    Tiling tiling = Tiling::choose(applies, resources, strictFp);
    if (!tiling.fits() || tiling.getReaches().hasRace(tiling.getUsage()))
      return std::nullopt;
    return tiling.estimateCycles();
  }

  /// How many applies to fuse: one more for as long as that saves time.
  size_t chooseLength(ArrayRef<ApplyOp> applies) {
    size_t length = 1;
    if (applies.size() == 1)
      return length;
    for (std::optional<double> fused = estimate(applies.front());
         fused && length < applies.size(); ++length) {
      std::optional<double> alone = estimate(applies[length]);
      std::optional<double> longer = estimate(applies.take_front(length + 1));
      if (!longer || (alone && *longer > *fused + *alone))
        break;
      fused = longer;
    }
    return length;
  }

  LogicalResult tile(ArrayRef<ApplyOp> applies) {
    Location loc = applies.front()->getLoc();
    TilingResources singleBuffer = resources;
    singleBuffer.doubleBuffer = false;
    Tiling tiling = Tiling::choose(applies, resources, strictFp);
    if (!tiling.fits() && doubleBuffer) {
      tiling = Tiling::choose(applies, singleBuffer, strictFp);
      emitRemark(loc) << "the scratchpad has no room for double buffering";
    }
    // The smallest tiling may take the room that was only an estimate.
    if (tiling.getBytes() > resources.scratchpadBytes)
      return emitInfeasible(loc)
             << "each tile needs " << tiling.getBytes()
             << " bytes of scratchpad for a block of "
             << llvm::interleaved(tiling.getBlockShape(), "x").str()
             << " points and its halo, but hw.spm_kib leaves "
             << resources.scratchpadBytes;
    buildTiledLaunch(tiling);
    for (ApplyOp apply : applies)
      apply.erase();
    return success();
  }

  TilingResources resources{};
};

} // namespace
} // namespace hilt::halo
