// stencil-tile: runs applies block by block, out of global memory.

#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/StencilToDevice/TiledLaunch.h"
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

/// Whether the hull of the ranges is no larger than one range may be, so that
/// its blocks can be counted.
bool isCompact(ArrayRef<ApplyOp> applies) {
  stencil::Box hull = *ApplyOp(applies.front()).getRange();
  for (ApplyOp apply : applies)
    hull = hull.hull(*apply.getRange());
  uint64_t points = 1;
  for (int64_t size : hull.getShape())
    points = llvm::SaturatingMultiply<uint64_t>(points, size);
  return points <= stencil::MaxPoints;
}

struct StencilTile final : impl::StencilTilePassBase<StencilTile> {
  using Base::Base;

  void runOnOperation() override {
    if (columns == 0 || rows == 0 || vectorWidth == 0 || linkBytes == 0 ||
        globalBytes == 0) {
      emitError(getOperation()->getLoc())
          << "columns, rows, vector-width, link-bytes and global-bytes must be "
             "at least 1";
      return signalPassFailure();
    }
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
    if (!isCompact(applies))
      return std::nullopt;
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
    Tiling tiling = Tiling::choose(applies, resources, strictFp);
    if (!tiling.fits())
      return emitInfeasible(applies.front()->getLoc())
             << "each tile needs " << tiling.getBytes()
             << " bytes of scratchpad for a block of "
             << llvm::interleaved(tiling.getBlockShape(), "x").str()
             << " points and its halo"
             << (doubleBuffer ? ", double-buffered" : "")
             << ", but hw.spm_kib leaves " << tiling.getRoom();
    buildTiledLaunch(tiling);
    for (ApplyOp apply : applies)
      apply.erase();
    return success();
  }

  TilingResources resources{};
};

} // namespace
} // namespace hilt::halo
