// stencil-isolate-far-taps: reads a distant slab of a field through a copy.

#include "compiler/Conversion/StencilToDevice/ApplyBody.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/Copies.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_STENCILISOLATEFARTAPSPASS
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

namespace {

using stencil::AccessOp;
using stencil::ApplyOp;
using stencil::Box;

/// What an apply reads of one field, far off in one direction.
struct Slab {
  Box points;
  SmallVector<AccessOp> accesses;
};

/// The first axis on which `tap` reaches much further than `range` is thick.
std::optional<unsigned> findFarAxis(const Tap &tap, const Box &range) {
  constexpr int64_t WidestHalo = 8;
  for (auto [axis, distance] : llvm::enumerate(tap.offset))
    if (std::abs(distance) > std::max(WidestHalo, 2 * range.getSize(axis)))
      return axis;
  return std::nullopt;
}

///   before: stencil.apply(%u) { %u[128] } to <[-1], [0]>
///   after:  stencil.apply(%u) outs (%slab) { %u[0] } to <[127], [128]>
///           stencil.apply(%slab) { %slab[128] } to <[-1], [0]>
void isolate(RewriterBase &rewriter, ApplyOp apply) {
  Box range = *apply.getRange();
  // By field, axis and whether the tap points down.
  llvm::MapVector<std::tuple<Value, unsigned, unsigned>, Slab> slabs;
  for (AccessOp access : apply.getOps<AccessOp>()) {
    Tap tap = Tap::of(access);
    std::optional<unsigned> axis = findFarAxis(tap, range);
    if (!axis || tap.axes.size() != range.getRank())
      continue;
    Box points = range.shift(tap.offset);
    Slab &slab = slabs[{tap.field, *axis, tap.offset[*axis] < 0}];
    slab.points = slab.accesses.empty() ? points : slab.points.hull(points);
    slab.accesses.push_back(access);
  }

  for (auto &[key, slab] : slabs) {
    auto [field, axis, isBelow] = key;
    if (2 * slab.points.getSize(axis) >
        stencil::getBounds(field)->getSize(axis))
      continue;
    rewriter.setInsertionPoint(apply);
    Value copy = stencil::allocateOutsideLoops(
        rewriter, apply.getLoc(), slab.points, slab.accesses.front().getType());
    stencil::createShiftedCopy(rewriter, apply.getLoc(), field, copy,
                               slab.points, stencil::Point(range.getRank(), 0));
    Value argument = stencil::getOrAddArg(rewriter, apply, copy);
    for (AccessOp access : slab.accesses)
      rewriter.modifyOpInPlace(
          access, [&] { access.getGridMutable().assign(argument); });
  }
  if (!slabs.empty())
    stencil::pruneApply(rewriter, apply);
}

struct StencilIsolateFarTaps final
    : impl::StencilIsolateFarTapsPassBase<StencilIsolateFarTaps> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation()->walk([&](ApplyOp apply) {
      if (!findObstacle(apply))
        isolate(rewriter, apply);
    });
  }
};

} // namespace
} // namespace hilt::halo
