#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "compiler/Dialect/Device/IR/Device.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::device {

StridedView StridedView::of(ImplicitLocOpBuilder &builder, Value memref) {
  if (isStream(memref.getType()))
    return {memref, {builder, 0}, getSizes(builder, memref), {{builder, 1}}};
  auto read = [&](Value buffer, auto op) -> StridedView {
    return {buffer,
            {builder, op.getConstifiedMixedOffset()},
            getIndices(builder, op.getConstifiedMixedSizes()),
            getIndices(builder, op.getConstifiedMixedStrides())};
  };
  if (auto view = memref.getDefiningOp<memref::ReinterpretCastOp>())
    return read(view.getSource(), view);
  auto parts = memref::ExtractStridedMetadataOp::create(builder, memref);
  return read(parts.getBaseBuffer(), parts);
}

Value StridedView::build(ImplicitLocOpBuilder &builder) const {
  if (auto type = cast<BaseMemRefType>(buffer.getType()); isStream(type))
    return StreamViewOp::create(
        builder, cast<StreamAttr>(type.getMemorySpace()).getNumber(),
        type.getElementType(), getMixed(sizes));
  return memref::ReinterpretCastOp::create(builder, buffer, offset.getMixed(),
                                           getMixed(sizes), getMixed(strides));
}

SmallVector<Index> getSizes(ImplicitLocOpBuilder &builder, Value memref) {
  auto stream = memref.getDefiningOp<StreamViewOp>();
  return getIndices(
      builder, stream
                   ? getMixedValues(stream.getType().getShape(),
                                    stream.getDynamicSizes(), builder)
                   : memref::getMixedSizes(builder, builder.getLoc(), memref));
}

/// The most that a size can be, as the last of the tiles of a loop has it.
static int64_t getUpperBound(OpFoldResult size) {
  if (std::optional<int64_t> known = getConstantIntValue(size))
    return *known;
  Operation *op = cast<Value>(size).getDefiningOp();
  int64_t bound = Unbounded;
  if (isa_and_present<arith::MinSIOp, arith::MinUIOp>(op))
    for (Value operand : op->getOperands())
      if (int64_t known = getConstantIntValue(operand).value_or(-1); known >= 0)
        bound = std::min(bound, known);
  return bound;
}

int64_t getSizeBound(Value memref, unsigned dimension) {
  auto type = cast<MemRefType>(memref.getType());
  if (!type.isDynamicDim(dimension))
    return type.getDimSize(dimension);
  if (auto stream = memref.getDefiningOp<StreamViewOp>())
    return getUpperBound(
        stream.getDynamicSizes()[type.getDynamicDimIndex(dimension)]);
  if (auto cast = memref.getDefiningOp<memref::CastOp>();
      cast && isa<MemRefType>(cast.getSource().getType()))
    return getSizeBound(cast.getSource(), dimension);
  if (auto view = memref.getDefiningOp<memref::ReinterpretCastOp>())
    return getUpperBound(view.getMixedSizes()[dimension]);
  auto view = memref.getDefiningOp<memref::SubViewOp>();
  if (view && view.getSourceType().getRank() == type.getRank())
    return std::min(getSizeBound(view.getSource(), dimension),
                    getUpperBound(view.getMixedSizes()[dimension]));
  return Unbounded;
}

} // namespace hilt::device
