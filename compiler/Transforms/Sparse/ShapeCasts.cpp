#include "compiler/Transforms/Sparse/ShapeCasts.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace hilt {

constexpr StringLiteral CastName = "hilt_shape_cast";

Value createShapeCast(OpBuilder &builder, Type type, Value tensor) {
  if (type == tensor.getType() || !sparse_tensor::getSparseTensorEncoding(type))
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

Value createConversion(OpBuilder &builder, Value tensor,
                       RankedTensorType type) {
  const ArrayRef<int64_t> shape = cast<ShapedType>(tensor.getType()).getShape();
  return createShapeCast(builder, type,
                         builder.createOrFold<sparse_tensor::ConvertOp>(
                             tensor.getLoc(), type.clone(shape), tensor));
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
