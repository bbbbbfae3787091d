#include "compiler/Conversion/Utils/Slices.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

#include <numeric>

using namespace mlir;

namespace hilt::offload {

bool mayOverlapItself(MemRefType type) {
  // A dynamic size may be small, so it counts as the least that has a step.
  SmallVector<std::pair<int64_t, int64_t>> steps;
  for (auto [stride, size] :
       llvm::zip_equal(type.getStridesAndOffset().first, type.getShape()))
    if (ShapedType::isStatic(stride) && size != 0 && size != 1)
      steps.emplace_back(std::abs(stride),
                         ShapedType::isStatic(size) ? size - 1 : 1);
  llvm::sort(steps);
  int64_t extent = 1;
  for (auto [stride, count] : steps) {
    if (stride < extent)
      return true;
    extent += stride * count;
  }
  return false;
}

/// Whether all indices of `a` are below those of `b`.
static bool precedes(const Range &a, const Range &b, int64_t step) {
  using Bounds = ValueBoundsConstraintSet;
  Builder builder(a.offset.getContext());
  const AffineExpr last =
      builder.getAffineDimExpr(0) + (builder.getAffineDimExpr(1) - 1) * step;
  const std::array<Bounds::Variable, 2> operands{a.offset, a.size};
  return Bounds::compare({AffineMap::get(2, 0, last), operands}, Bounds::LT,
                         b.offset);
}

/// Whether one range ends before the other begins, or they interleave.
static bool areDisjoint(const Range &a, const Range &b) {
  const int64_t stepA = getConstantIntValue(a.stride).value_or(0);
  const int64_t stepB = getConstantIntValue(b.stride).value_or(0);
  if (stepA <= 0 || stepB <= 0)
    return false;
  const std::optional<int64_t> firstA = getConstantIntValue(a.offset);
  const std::optional<int64_t> firstB = getConstantIntValue(b.offset);
  if (firstA && firstB && (*firstA - *firstB) % std::gcd(stepA, stepB) != 0)
    return true;
  return precedes(a, b, stepA) || precedes(b, a, stepB);
}

static SmallVector<Range> getRanges(memref::SubViewOp view) {
  SmallVector<Range> ranges;
  for (auto [offset, size, stride] :
       llvm::zip_equal(view.getMixedOffsets(), view.getMixedSizes(),
                       view.getMixedStrides()))
    ranges.push_back({offset, size, stride});
  return ranges;
}

bool areDisjointSlices(Value a, Value b) {
  auto viewA = a.getDefiningOp<memref::SubViewOp>();
  auto viewB = b.getDefiningOp<memref::SubViewOp>();
  if (!viewA || !viewB || a == b || viewA.getSource() != viewB.getSource() ||
      mayOverlapItself(viewA.getSourceType()))
    return false;
  for (auto [ofA, ofB] : llvm::zip_equal(getRanges(viewA), getRanges(viewB)))
    if (areDisjoint(ofA, ofB))
      return true;
  return false;
}

} // namespace hilt::offload
