#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "compiler/Dialect/Device/IR/Device.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt::device {

Value IndexBuilder::materialize(OpFoldResult index) {
  return getValueOrCreateConstantIndexOp(*this, getLoc(), index);
}

OpFoldResult IndexBuilder::add(OpFoldResult lhs, OpFoldResult rhs) {
  if (isZeroInteger(lhs))
    return rhs;
  return getAsOpFoldResult(
      createOrFold<arith::AddIOp>(materialize(lhs), materialize(rhs)));
}

OpFoldResult IndexBuilder::multiply(OpFoldResult lhs, OpFoldResult rhs) {
  if (isZeroInteger(lhs) || isOneInteger(rhs))
    return lhs;
  if (isOneInteger(lhs))
    return rhs;
  return getAsOpFoldResult(
      createOrFold<arith::MulIOp>(materialize(lhs), materialize(rhs)));
}

OpFoldResult IndexBuilder::enterLoop(OpFoldResult end, int64_t step) {
  std::optional<int64_t> known = getConstantIntValue(end);
  if (known && *known > 0 && *known <= step)
    return getIndexAttr(0);
  Value first = materialize(getIndexAttr(0));
  Value last = materialize(end);
  auto loop =
      scf::ForOp::create(*this, first, last, materialize(getIndexAttr(step)));
  setInsertionPointToStart(loop.getBody());
  return loop.getInductionVar();
}

StridedView StridedView::of(IndexBuilder &builder, Value memref) {
  if (auto view = memref.getDefiningOp<memref::ReinterpretCastOp>())
    return {view.getSource(), view.getConstifiedMixedOffset(),
            view.getConstifiedMixedSizes(), view.getConstifiedMixedStrides()};
  auto parts = memref::ExtractStridedMetadataOp::create(builder, memref);
  return {parts.getBaseBuffer(), parts.getConstifiedMixedOffset(),
          parts.getConstifiedMixedSizes(), parts.getConstifiedMixedStrides()};
}

void StridedView::advance(IndexBuilder &builder,
                          ArrayRef<OpFoldResult> indices) {
  for (auto [index, stride] : llvm::zip_equal(indices, strides))
    offset = builder.add(offset, builder.multiply(index, stride));
}

Value StridedView::build(IndexBuilder &builder) const {
  return memref::ReinterpretCastOp::create(builder, buffer, offset, sizes,
                                           strides);
}

SmallVector<OpFoldResult> getSizes(IndexBuilder &builder, Value memref) {
  if (auto stream = memref.getDefiningOp<StreamViewOp>())
    return getMixedValues(stream.getType().getShape(), stream.getDynamicSizes(),
                          builder);
  return memref::getMixedSizes(builder, builder.getLoc(), memref);
}

} // namespace hilt::device
