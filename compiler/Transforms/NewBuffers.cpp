#include "compiler/Transforms/NewBuffers.h"

#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace hilt {

Value createDenseCopy(OpBuilder &builder, Location loc, Value buffer) {
  Value copy = memref::AllocOp::create(
      builder, loc, memref::getMixedSizes(builder, loc, buffer),
      getElementTypeOrSelf(buffer));
  linalg::CopyOp::create(builder, loc, buffer, copy);
  return copy;
}

Value createTensorOf(OpBuilder &builder, Location loc, Value buffer) {
  return bufferization::ToTensorOp::create(
      builder, loc, memref::getTensorTypeFromMemRefType(buffer.getType()),
      buffer, /*restrict=*/true, /*writable=*/true);
}

Value moveToHeap(RewriterBase &rewriter, memref::AllocaOp op) {
  rewriter.setInsertionPoint(op);
  return rewriter.replaceOpWithNewOp<memref::AllocOp>(
      op, op.getType(), op.getDynamicSizes(), op.getSymbolOperands(),
      op.getAlignmentAttr());
}

memref::GlobalOp createPrivateGlobal(Location loc, StringRef name,
                                     MemRefType type, ElementsAttr contents) {
  OpBuilder builder(loc.getContext());
  const bool isConstant = contents != nullptr;
  return memref::GlobalOp::create(
      builder, loc, name, builder.getStringAttr("private"), type,
      isConstant ? Attribute(contents) : builder.getUnitAttr(), isConstant,
      builder.getI64IntegerAttr(BufferAlignment));
}

} // namespace hilt
