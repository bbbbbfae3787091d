#include "compiler/Transforms/Sparse/Conversions.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

constexpr StringLiteral CastName = "hilt_shape_cast";

bool isNarrowIndex(Type type) {
  return type.isInteger(8) || type.isInteger(16);
}

Value createShapeCast(OpBuilder &builder, Type type, Value tensor) {
  if (type == tensor.getType() || !getSparseTensorEncoding(type))
    return builder.createOrFold<tensor::CastOp>(tensor.getLoc(), type, tensor);
  auto callee =
      func::FuncOp::create(tensor.getLoc(), CastName,
                           builder.getFunctionType(tensor.getType(), type));
  callee.setPrivate();
  callee.setArgAttr(0,
                    bufferization::BufferizationDialect::kBufferAccessAttrName,
                    builder.getStringAttr("read"));
  SymbolTable(tensor.getParentRegion()->getParentOfType<ModuleOp>())
      .insert(callee);
  return func::CallOp::create(builder, tensor.getLoc(), callee, tensor)
      .getResult(0);
}

/// Upstream's conversion would cut down indices unchecked. Insertions are
/// checked.
static Value createNarrowCopy(ImplicitLocOpBuilder &builder, Value tensor,
                              RankedTensorType type) {
  Value empty = bufferization::AllocTensorOp::create(
      builder, type,
      tensor::createDynamicDimValues(builder, builder.getLoc(), tensor));
  const AffineMap map = builder.getMultiDimIdentityMap(type.getRank());
  return linalg::GenericOp::create(
             builder, type, tensor, empty, ArrayRef<AffineMap>{map, map},
             SmallVector<utils::IteratorType>(type.getRank(),
                                              utils::IteratorType::parallel),
             [](OpBuilder &body, Location loc, ValueRange elements) {
               linalg::YieldOp::create(body, loc, elements.front());
             })
      .getResult(0);
}

Value createConversion(OpBuilder &builder, Value tensor,
                       RankedTensorType type) {
  ImplicitLocOpBuilder located(tensor.getLoc(), builder);
  const RankedTensorType source = getRankedTensorType(tensor);
  const SparseTensorEncodingAttr from = getSparseTensorEncoding(source);
  const SparseTensorEncodingAttr to = getSparseTensorEncoding(type);
  auto convert = [&](Type element, Attribute encoding) {
    // Upstream would fold new elements into the op that gives the old ones.
    if (element != getElementTypeOrSelf(tensor) &&
        getSparseTensorEncoding(tensor.getType()))
      tensor = LoadOp::create(located, tensor);
    tensor = located.createOrFold<ConvertOp>(
        RankedTensorType::get(source.getShape(), element, encoding), tensor);
  };
  if (from && !from.isSlice())
    convert(type.getElementType(), from);
  if (from && to && from != to &&
      from.withoutBitWidths() == to.withoutBitWidths()) {
    convert(type.getElementType(), from.withoutBitWidths());
    if (isNarrowIndex(to.getPosElemType()) ||
        isNarrowIndex(to.getCrdElemType()))
      tensor = createNarrowCopy(located, tensor, type.clone(source.getShape()));
  }
  convert(getElementTypeOrSelf(tensor), to);
  convert(type.getElementType(), to);
  return createShapeCast(located, type, tensor);
}

void removeShapeCasts(ModuleOp module) {
  module.walk([](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op);
        call && call.getCallee().starts_with(CastName)) {
      call.replaceAllUsesWith(call.getOperands());
      call.erase();
    } else if (auto callee = dyn_cast<func::FuncOp>(op);
               callee && callee.getName().starts_with(CastName)) {
      callee.erase();
    }
  });
}

} // namespace hilt
