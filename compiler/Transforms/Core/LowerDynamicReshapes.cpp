#include "compiler/Dialect/Utils/Shapes.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_LOWERDYNAMICRESHAPESPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

///   before: memref.expand_shape %m [[0, 1]] output_shape [%a, %b]
///   after:  memref.reinterpret_cast %base to sizes: [%a, %b], strides: [%b, 1]
void lowerReshape(memref::ExpandShapeOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto source = memref::ExtractStridedMetadataOp::create(builder, op.getSrc());
  const SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
  const auto [knownStrides, knownOffset] =
      op.getResultType().getStridesAndOffset();
  auto preferKnown = [&](int64_t known, Value value) -> OpFoldResult {
    if (ShapedType::isDynamic(known))
      return value;
    return builder.getIndexAttr(known);
  };

  SmallVector<OpFoldResult> strides(sizes.size());
  for (auto [axis, group] : llvm::enumerate(op.getReassociationIndices())) {
    Value stride = source.getStrides()[axis];
    for (int64_t dim : llvm::reverse(group)) {
      strides[dim] = preferKnown(knownStrides[dim], stride);
      stride = arith::MulIOp::create(
          builder, stride,
          getValueOrCreateConstantIndexOp(builder, op.getLoc(), sizes[dim]));
    }
  }
  op.replaceAllUsesWith(memref::ReinterpretCastOp::create(
                            builder, op.getResultType(), source.getBaseBuffer(),
                            preferKnown(knownOffset, source.getOffset()), sizes,
                            strides)
                            .getResult());
  op.erase();
}

struct LowerDynamicReshapesPass final
    : impl::LowerDynamicReshapesPassBase<LowerDynamicReshapesPass> {
  void runOnOperation() override {
    getOperation()->walk([](memref::ExpandShapeOp op) {
      if (splitsIntoOpenSizes(op.getResultType(), op.getReassociationIndices()))
        lowerReshape(op);
    });
  }
};

} // namespace
} // namespace hilt
