#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "compiler/Dialect/Device/IR/Device.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::device {

StridedView StridedView::of(ImplicitLocOpBuilder &builder, Value memref) {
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

} // namespace hilt::device
