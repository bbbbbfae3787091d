#include "compiler/Conversion/Utils/LoopNest.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;

namespace hilt::offload {

/// Stands in for a size that nothing bounds. Only speed depends on it.
constexpr int64_t TypicalSize = 256;

Loop::Loop(Index size, ArrayRef<Index> strides) : size(size), strides(strides) {
  const FailureOr<int64_t> bound =
      ValueBoundsConstraintSet::computeConstantBound(presburger::BoundType::UB,
                                                     size.getMixed(), nullptr,
                                                     /*closedUB=*/true);
  estimate = std::clamp<int64_t>(bound.value_or(TypicalSize), 1, INT32_MAX);
}

Span Span::getPiece(Index number, int64_t length) const {
  const std::optional<int64_t> total = size.getConstant();
  if (total && *total <= length)
    return *this;
  const Index skipped = number * length;
  // A static size lets a copy join its rows into one run.
  const bool isEven = total && *total % length == 0;
  return {first + skipped, min(isEven ? size : size - skipped, length)};
}

Span Span::getShare(Index number, int64_t count) const {
  if (count == 1)
    return *this;
  const Index least = size / count;
  const Index longer = size % count;
  if (longer.getConstant() == 0)
    return {first + number * least, least};
  const Index before = min(number, longer);
  return {first + number * least + before,
          least + (min(number + 1, longer) - before)};
}

//===----------------------------------------------------------------------===//
// LoopSet
//===----------------------------------------------------------------------===//

/// Whether a step of `outer` is a whole run of `inner`, in every operand.
static bool continues(const Loop &outer, const Loop &inner) {
  return llvm::all_of_zip(
      outer.strides, inner.strides,
      [&](Index far, Index near) { return isProduct(far, near, inner.size); });
}

void LoopSet::insert(Loop loop) {
  if (loop.size.getConstant() == 1)
    return;
  for (Loop &other : loops) {
    const bool isInner = continues(other, loop);
    if (!isInner && !continues(loop, other))
      continue;
    Loop joined{loop.size * other.size, isInner ? loop.strides : other.strides};
    loops.erase(&other);
    return insert(std::move(joined));
  }
  loops.push_back(std::move(loop));
}

SmallVector<unsigned> orderByStride(ArrayRef<Loop> loops, unsigned operand) {
  auto order = llvm::to_vector(llvm::seq<unsigned>(loops.size()));
  auto rank = [&](unsigned loop) {
    return std::pair(
        -loops[loop].strides[operand].getConstant().value_or(INT64_MAX), loop);
  };
  llvm::sort(order, [&](unsigned a, unsigned b) { return rank(a) < rank(b); });
  return order;
}

SmallVector<Loop> LoopSet::sortByStride(unsigned operand) const {
  return llvm::map_to_vector(orderByStride(loops, operand),
                             [&](unsigned loop) { return loops[loop]; });
}

//===----------------------------------------------------------------------===//
// Cursor
//===----------------------------------------------------------------------===//

Value Cursor::view(unsigned operand, Index offset, ArrayRef<Index> sizes,
                   ArrayRef<Index> strides) const {
  return memref::ReinterpretCastOp::create(
      *builder, bases[operand], (offsets[operand] + offset).getMixed(),
      getMixed(sizes), getMixed(strides));
}

//===----------------------------------------------------------------------===//
// LoopNest
//===----------------------------------------------------------------------===//

LoopNest::LoopNest(ImplicitLocOpBuilder &builder, linalg::LinalgOp op,
                   ArrayRef<Access> operands)
    : origin(builder) {
  for (const Range &range : op.createLoopRanges(builder, builder.getLoc()))
    loops.push_back({{builder, range.size}, {}});

  for (const Access &operand : operands) {
    auto layout =
        memref::ExtractStridedMetadataOp::create(builder, operand.value);
    const SmallVector<OpFoldResult> strides =
        layout.getConstifiedMixedStrides();
    SmallVector<int64_t> point(loops.size(), 0);
    const SmallVector<int64_t, 4> corner = operand.map.compose(point);
    auto getDistance = [&](ArrayRef<int64_t> from, ArrayRef<int64_t> to) {
      Index distance(builder, 0);
      for (auto [stride, start, end] : llvm::zip_equal(strides, from, to))
        distance = distance + Index(builder, stride) * (end - start);
      return distance;
    };

    origin.bases.push_back(layout.getBaseBuffer());
    origin.offsets.push_back(
        Index(builder, layout.getConstifiedMixedOffset()) +
        getDistance(SmallVector<int64_t>(corner.size(), 0), corner));
    for (auto [loop, position] : llvm::zip_equal(loops, point)) {
      position = 1;
      loop.strides.push_back(getDistance(corner, operand.map.compose(point)));
      position = 0;
    }
  }
}

} // namespace hilt::offload
