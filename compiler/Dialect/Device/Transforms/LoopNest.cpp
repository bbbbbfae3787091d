#include "compiler/Dialect/Device/Transforms/LoopNest.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::device {
namespace {

using Loop = LoopNest::Loop;

constexpr int64_t Unbounded = std::numeric_limits<int32_t>::max();

/// The most that a dimension can be: its size, or that of what it is cut from.
int64_t getSizeBound(Value memref, unsigned dimension) {
  auto type = cast<MemRefType>(memref.getType());
  if (!type.isDynamicDim(dimension))
    return type.getDimSize(dimension);
  if (auto cast = memref.getDefiningOp<memref::CastOp>();
      cast && isa<MemRefType>(cast.getSource().getType()))
    return getSizeBound(cast.getSource(), dimension);
  auto view = memref.getDefiningOp<memref::SubViewOp>();
  if (view && view.getSourceType().getRank() == type.getRank())
    return getSizeBound(view.getSource(), dimension);
  return Unbounded;
}

Loop makeLoop(IndexBuilder &builder, linalg::LinalgOp op,
              ArrayRef<StridedView> views, unsigned dimension) {
  Loop loop{.bound = Unbounded};
  for (auto [operand, view] : llvm::zip_equal(op->getOpOperands(), views)) {
    std::optional<unsigned> position =
        op.getMatchingIndexingMap(&operand).getResultPosition(
            builder.getAffineDimExpr(dimension));
    loop.strides.push_back(position ? view.strides[*position]
                                    : builder.getIndexAttr(0));
    if (!position)
      continue;
    if (!loop.size || !isa<Attribute>(loop.size))
      loop.size = view.sizes[*position];
    loop.bound = std::min(loop.bound, getSizeBound(operand.get(), *position));
  }
  for (unsigned other : llvm::seq(op.getNumLoops()))
    loop.strides.push_back(
        builder.getIndexAttr(op.hasIndexSemantics() && other == dimension));
  return loop;
}

/// Merges `inner` into the loop around it if everything runs on without a
/// gap.
void append(IndexBuilder &builder, SmallVector<Loop> &loops, Loop inner) {
  std::optional<int64_t> size = getConstantIntValue(inner.size);
  if (size == 1)
    return;
  auto continues = [&](OpFoldResult outerStride, OpFoldResult innerStride) {
    std::optional<int64_t> stride = getConstantIntValue(innerStride);
    return stride && getConstantIntValue(outerStride) == *stride * *size;
  };
  if (size && !loops.empty() &&
      llvm::all_of_zip(loops.back().strides, inner.strides, continues)) {
    Loop outer = loops.pop_back_val();
    inner.size = builder.multiply(outer.size, inner.size);
    inner.bound = std::min(Unbounded, outer.bound * *size);
  }
  loops.push_back(std::move(inner));
}

} // namespace

LoopNest::LoopNest(IndexBuilder &builder, linalg::LinalgOp op,
                   ArrayRef<StridedView> views) {
  // The destination's order, so that its innermost dimension runs at full
  // rate.
  AffineMap order = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  for (unsigned position : llvm::seq(order.getNumResults()))
    append(builder, loops,
           makeLoop(builder, op, views, order.getDimPosition(position)));
  if (loops.empty())
    loops.push_back({builder.getIndexAttr(1), 1,
                     SmallVector<OpFoldResult>(views.size() + op.getNumLoops(),
                                               builder.getIndexAttr(0))});
}

SmallVector<OpFoldResult> LoopNest::getStrides(size_t column) const {
  return llvm::map_to_vector(
      loops, [&](const Loop &loop) { return loop.strides[column]; });
}

} // namespace hilt::device
