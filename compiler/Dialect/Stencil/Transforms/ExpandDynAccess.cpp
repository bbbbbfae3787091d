// A dynamic access becomes a choice among the static ones that it may be. Those
// must be inside the field at every point, so the range is first cut into boxes
// that each have their own candidates.
//   before: apply { dyn_access %a[%i] in <[-1]> : <[0]> } to <[0], [8]>
//   after:  apply { %a[0] } to <[0], [1]>
//           apply { %i == p ? %a[0] : %a[-1] } to <[1], [8]>

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/CodeBudget.h"
#include "compiler/Dialect/Stencil/Transforms/ControlFlow.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"
#include "compiler/Dialect/Stencil/Transforms/Reach.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <set>

using namespace mlir;

namespace hilt::stencil {

#define GEN_PASS_DEF_STENCILEXPANDDYNACCESSPASS
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

static SmallVector<DynAccessOp> getDynAccesses(ApplyOp apply) {
  SmallVector<DynAccessOp> accesses;
  apply.walk([&](DynAccessOp access) { accesses.push_back(access); });
  return accesses;
}

//===----------------------------------------------------------------------===//
// Cutting the range
//===----------------------------------------------------------------------===//

namespace {
using Offsets = std::set<int64_t>;

/// A stretch of one axis, and for each dynamic access the offsets that it may
/// have there. Each of them stays inside the field along the whole stretch.
struct Segment {
  int64_t begin;
  int64_t end;
  SmallVector<Offsets> candidates;
};
using Segments = SmallVector<Segment, 3>;
} // namespace

/// Makes `segment` take in `next`, unless an offset would then leave its field.
static bool tryJoin(Segment &segment, const Segment &next,
                    ArrayRef<Reach> reaches) {
  Segment joined{segment.begin, next.end, segment.candidates};
  for (auto [offsets, more, reach] :
       llvm::zip_equal(joined.candidates, next.candidates, reaches)) {
    offsets.insert(more.begin(), more.end());
    Reach::Window safe = reach.getSafe(joined.begin, joined.end);
    if (!offsets.empty() &&
        (*offsets.begin() < safe.lower || *offsets.rbegin() >= safe.upper))
      return false;
  }
  segment = std::move(joined);
  return true;
}

/// Cuts an axis into as few segments as possible.
static FailureOr<Segments>
cutAxis(ApplyOp apply, unsigned axis,
        const StencilExpandDynAccessPassOptions &limits) {
  auto reaches = llvm::map_to_vector(
      getDynAccesses(apply), [&](DynAccessOp op) { return Reach(op, axis); });
  Box range = *apply.getRange();
  Segments segments;
  for (int64_t x = range.lower[axis]; x < range.upper[axis];
       x = segments.back().end) {
    Segment run{x, range.upper[axis], {}};
    for (const Reach &reach : reaches) {
      auto [lower, upper] = reach.getPossible(x);
      if (upper - lower > limits.maxPoints)
        return failure();
      auto offsets = llvm::seq(lower, upper);
      run.candidates.emplace_back(offsets.begin(), offsets.end());
      run.end = std::min(run.end, reach.getEndOfRun(x));
    }
    if (segments.empty() || !tryJoin(segments.back(), run, reaches))
      segments.push_back(std::move(run));
    if (segments.size() > limits.maxBoxes ||
        llvm::any_of(segments.back().candidates, [&](const Offsets &offsets) {
          return offsets.size() > limits.maxPoints;
        }))
      return failure();
  }
  return segments;
}

namespace {
/// A box of the range: one segment of each axis.
using Cell = SmallVector<Segment, MaxRank>;
} // namespace

/// The static accesses that the `i`th dynamic one may be in `cell`.
static uint64_t countCandidates(const Cell &cell, unsigned i) {
  uint64_t count = 1;
  for (const Segment &segment : cell)
    count =
        llvm::SaturatingMultiply<uint64_t>(count, segment.candidates[i].size());
  return count;
}

/// Fails if there would be too many cells, or too much to choose from in them.
static FailureOr<SmallVector<Cell, 1>>
cutRange(ApplyOp apply, const StencilExpandDynAccessPassOptions &limits) {
  SmallVector<Cell, 1> cells(1);
  for (unsigned axis : llvm::seq(apply.getRank())) {
    FailureOr<Segments> segments = cutAxis(apply, axis, limits);
    if (failed(segments) || cells.size() * segments->size() > limits.maxBoxes)
      return failure();
    for (const Cell &cell : std::exchange(cells, {}))
      for (const Segment &segment : *segments)
        cells.emplace_back(cell).push_back(segment);
  }

  uint64_t draftOps = cells.size() * countOps(apply);
  for (const Cell &cell : cells) {
    for (unsigned i : llvm::seq(cell.front().candidates.size())) {
      uint64_t count = countCandidates(cell, i);
      // Each candidate is an access and a select.
      draftOps += 2 * count;
      if (count > limits.maxPoints || draftOps > MaxDraftOps)
        return failure();
    }
  }
  return cells;
}

//===----------------------------------------------------------------------===//
// Choosing among the candidates
//===----------------------------------------------------------------------===//

/// The element that `access`, the `i`th dynamic one, reads if its offset starts
/// with `offset`. The last axis is decided first, and the conditions on an axis
/// are the same for all rows.
static Value createChoice(OpBuilder &builder, DynAccessOp access, unsigned i,
                          const Cell &cell, const Point &offset = {}) {
  Location loc = access.getLoc();
  unsigned axis = offset.size();
  if (axis == cell.size())
    return AccessOp::create(builder, loc, access.getGrid(), offset);

  Value distance = builder.createOrFold<arith::SubIOp>(
      loc, access.getCoordinates()[axis],
      createCoordinate(builder, loc, cell.size(), axis));
  Value chosen;
  for (int64_t candidate : cell[axis].candidates[i]) {
    Point longer = offset;
    longer.push_back(candidate);
    Value element = createChoice(builder, access, i, cell, longer);
    if (chosen) {
      Value isMeant = arith::CmpIOp::create(
          builder, loc, arith::CmpIPredicate::eq, distance,
          arith::ConstantIndexOp::create(builder, loc, candidate));
      element = arith::SelectOp::create(builder, loc, isMeant, element, chosen);
    }
    chosen = element;
  }
  return chosen;
}

static ApplyOp createPart(RewriterBase &rewriter, ApplyOp apply,
                          const Cell &cell) {
  Box range;
  for (const Segment &segment : cell) {
    range.lower.push_back(segment.begin);
    range.upper.push_back(segment.end);
  }
  rewriter.setInsertionPoint(apply);
  auto part = cast<ApplyOp>(rewriter.clone(*apply));
  rewriter.modifyOpInPlace(part, [&] { part.setBounds(range); });

  for (auto [i, access] : llvm::enumerate(getDynAccesses(part))) {
    rewriter.setInsertionPoint(access);
    // An access that could only leave its field is in a branch not taken here.
    if (countCandidates(cell, i) == 0)
      rewriter.replaceOpWithNewOp<arith::ConstantOp>(
          access, rewriter.getZeroAttr(access.getType()));
    else
      rewriter.replaceOp(access, createChoice(rewriter, access, i, cell));
  }
  simplifyBody(rewriter, part);
  return part;
}

/// The applies that could replace `apply`, in front of it, or none.
static SmallVector<ApplyOp>
createParts(RewriterBase &rewriter, ApplyOp apply,
            const StencilExpandDynAccessPassOptions &limits) {
  rewriter.setInsertionPoint(apply);
  auto draft = cast<ApplyOp>(rewriter.clone(*apply));
  // Coordinates that come from a loop's counter then need no choice.
  unrollLoops(rewriter, draft);
  SmallVector<ApplyOp> parts;
  if (canFlatten(draft))
    if (auto cells = cutRange(draft, limits); succeeded(cells))
      for (const Cell &cell : *cells)
        parts.push_back(createPart(rewriter, draft, cell));
  rewriter.eraseOp(draft);
  return parts;
}

namespace {
struct ExpandDynAccess final
    : impl::StencilExpandDynAccessPassBase<ExpandDynAccess> {
  using Base::Base;

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    CodeBudget budget(getOperation(), maxOps);
    for (ApplyOp apply : getMeshCandidates(getOperation())) {
      if (apply.getReturn().getUnroll() || !containsOp<DynAccessOp>(apply))
        continue;
      SmallVector<ApplyOp> parts = createParts(
          rewriter, apply, {.maxPoints = maxPoints, .maxBoxes = maxBoxes});
      if (!parts.empty())
        budget.replaceOrDiscard(rewriter, apply, parts);
    }
  }
};
} // namespace

} // namespace hilt::stencil
