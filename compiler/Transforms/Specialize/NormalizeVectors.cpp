// normalize-vectors: respells the vector ops that upstream refuses, or lowers
// to something else than they mean.

#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_NORMALIZEVECTORSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Converts a scalar, or each element of a vector. Integers are signed.
Value convertElements(OpBuilder &builder, Location loc, Value value,
                      Type element) {
  if (getElementTypeOrSelf(value) == element)
    return value;
  auto vector = dyn_cast<VectorType>(value.getType());
  Type type = vector ? vector.clone(element) : element;
  if (element.isFloat())
    return arith::ExtFOp::create(builder, loc, type, value);
  if (element.getIntOrFloatBitWidth() <
      getElementTypeOrSelf(value).getIntOrFloatBitWidth())
    return arith::TruncIOp::create(builder, loc, type, value);
  return arith::ExtSIOp::create(builder, loc, type, value);
}

/// Upstream's lowering to dot products takes only one type of element.
void widenFactors(vector::ContractionOp op) {
  Type sum = getElementTypeOrSelf(op.getAccType());
  // A mask holds one op, so the extensions stand before it.
  OpBuilder builder(op.isMasked() ? op->getParentOp() : op);
  for (OpOperand *factor : {&op.getLhsMutable(), &op.getRhsMutable()})
    if (Type element = getElementTypeOrSelf(factor->get());
        element.isIntOrFloat() && sum.isIntOrFloat() &&
        element.isFloat() == sum.isFloat() &&
        element.getIntOrFloatBitWidth() < sum.getIntOrFloatBitWidth())
      factor->set(convertElements(builder, op.getLoc(), factor->get(), sum));
}

//===----------------------------------------------------------------------===//
// Elements with padding
//===----------------------------------------------------------------------===//

/// The integer that fills the place of an element of an array, or null if the
/// element does itself. LLVM packs a vector of such elements, as of i1.
IntegerType getPaddedElement(Type array) {
  auto element = dyn_cast<IntegerType>(getElementTypeOrSelf(array));
  if (!element || !isa<MemRefType, RankedTensorType>(array))
    return {};
  const unsigned bits = std::max(8U, llvm::bit_ceil(element.getWidth()));
  return bits == element.getWidth()
             ? IntegerType()
             : IntegerType::get(array.getContext(), bits);
}

/// Gives the array that holds the result.
Value createConvertingCopy(OpBuilder &builder, Location loc, Value source,
                           Value target) {
  auto copy = linalg::CopyOp::create(builder, loc, source, target);
  return copy.hasPureTensorSemantics() ? copy.getResult(0) : target;
}

Value createPaddedCopy(OpBuilder &builder, Location loc, Value array) {
  Type element = getPaddedElement(array.getType());
  Value copy;
  if (isa<MemRefType>(array.getType()))
    copy = memref::AllocOp::create(
        builder, loc, memref::getMixedSizes(builder, loc, array), element);
  else
    copy = tensor::EmptyOp::create(
        builder, loc, tensor::getMixedSizes(builder, loc, array), element);
  return createConvertingCopy(builder, loc, array, copy);
}

///   before: vector.transfer_read %flags : tensor<16xi1>, vector<8xi1>
///   after:  %bytes = linalg.copy ins(%flags) outs(%empty : tensor<16xi8>)
///           arith.trunci of vector.transfer_read %bytes
LogicalResult readPaddedElements(vector::TransferReadOp op,
                                 PatternRewriter &rewriter) {
  Type padded = getPaddedElement(op.getShapedType());
  if (!padded)
    return rewriter.notifyMatchFailure(op, "its elements fill their places");
  Location loc = op.getLoc();
  Value wide = vector::TransferReadOp::create(
      rewriter, loc, op.getVectorType().clone(padded),
      createPaddedCopy(rewriter, loc, op.getBase()), op.getIndices(),
      op.getPermutationMapAttr(),
      convertElements(rewriter, loc, op.getPadding(), padded), op.getMask(),
      op.getInBoundsAttr());
  rewriter.replaceOp(op, convertElements(rewriter, loc, wide,
                                         op.getVectorType().getElementType()));
  return success();
}

/// Likewise, and then copies back.
LogicalResult writePaddedElements(vector::TransferWriteOp op,
                                  PatternRewriter &rewriter) {
  Type padded = getPaddedElement(op.getShapedType());
  if (!padded)
    return rewriter.notifyMatchFailure(op, "its elements fill their places");
  Location loc = op.getLoc();
  Value values = convertElements(rewriter, loc, op.getVector(), padded);
  Value wide = createPaddedCopy(rewriter, loc, op.getBase());
  auto write = vector::TransferWriteOp::create(
      rewriter, loc, values, wide, op.getIndices(), op.getPermutationMapAttr(),
      op.getMask(), op.getInBoundsAttr());
  Value written = createConvertingCopy(
      rewriter, loc, op.getResult() ? write.getResult() : wide, op.getBase());
  rewriter.replaceOp(op, SmallVector<Value>(op->getNumResults(), written));
  return success();
}

/// Whether upstream's lowering of a load or store would fail, or pack elements.
bool needsTransfer(MemRefType buffer, VectorType vector) {
  return vector.getElementType() == buffer.getElementType() &&
         vector.getRank() <= buffer.getRank() &&
         (vector.getRank() > 1 || getPaddedElement(buffer));
}

LogicalResult loadByTransfer(vector::LoadOp op, PatternRewriter &rewriter) {
  if (!needsTransfer(op.getMemRefType(), op.getVectorType()))
    return rewriter.notifyMatchFailure(op, "LLVM has such a load");
  Value padding = arith::ConstantOp::create(
      rewriter, op.getLoc(),
      rewriter.getZeroAttr(op.getVectorType().getElementType()));
  rewriter.replaceOpWithNewOp<vector::TransferReadOp>(
      op, op.getVectorType(), op.getBase(), op.getIndices(), padding);
  return success();
}

LogicalResult storeByTransfer(vector::StoreOp op, PatternRewriter &rewriter) {
  if (!needsTransfer(op.getMemRefType(), op.getVectorType()))
    return rewriter.notifyMatchFailure(op, "LLVM has such a store");
  rewriter.replaceOpWithNewOp<vector::TransferWriteOp>(
      op, op.getValueToStore(), op.getBase(), op.getIndices());
  return success();
}

WalkResult checkNoPackedAccess(Operation *op) {
  if (!isa_and_present<vector::VectorDialect>(op->getDialect()) ||
      op->hasTrait<OpTrait::IsTerminator>())
    return WalkResult::advance();
  for (Type type : op->getOperandTypes())
    if (getPaddedElement(type))
      return op->emitOpError("would pack the elements of ")
             << type << "; use vector.transfer_read or vector.transfer_write";
  return WalkResult::advance();
}

struct NormalizeVectorsPass final
    : impl::NormalizeVectorsPassBase<NormalizeVectorsPass> {
  void runOnOperation() override {
    getOperation()->walk(widenFactors);

    RewritePatternSet toTransfers(&getContext());
    vector::populateVectorMaskLoweringPatternsForSideEffectingOps(toTransfers);
    toTransfers.add(loadByTransfer).add(storeByTransfer);
    walkAndApplyPatterns(getOperation(), std::move(toTransfers));

    RewritePatternSet toBytes(&getContext());
    toBytes.add(readPaddedElements).add(writePaddedElements);
    walkAndApplyPatterns(getOperation(), std::move(toBytes));
    if (getOperation()->walk(checkNoPackedAccess).wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
