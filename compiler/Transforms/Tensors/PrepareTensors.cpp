#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/NewBuffers.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_PREPARETENSORSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

//===----------------------------------------------------------------------===//
// Splats
//===----------------------------------------------------------------------===//

/// A larger splat is not worth its room in the program.
constexpr int64_t MaxStoredSplatElements = int64_t{1} << 18;

/// The constant that `tensor` is, if a linalg.fill could give it.
SplatElementsAttr matchSplat(Value tensor) {
  SplatElementsAttr splat;
  return matchPattern(tensor, m_Constant(&splat)) &&
                 isa<RankedTensorType>(splat.getType()) &&
                 splat.getElementType().isSignlessIntOrIndexOrFloat()
             ? splat
             : nullptr;
}

Value createEmptyOf(OpBuilder &builder, Location loc, SplatElementsAttr splat) {
  return tensor::EmptyOp::create(builder, loc, splat.getType(), ValueRange());
}

Value createFillOf(OpBuilder &builder, Location loc, SplatElementsAttr splat) {
  Value empty = createEmptyOf(builder, loc, splat);
  Value element =
      arith::ConstantOp::create(builder, loc, splat.getSplatValue<TypedAttr>());
  return linalg::FillOp::create(builder, loc, element, empty).getResult(0);
}

bool ignoresOldContents(OpOperand &init) {
  auto op = dyn_cast<linalg::LinalgOp>(init.getOwner());
  return op && !op.payloadUsesValueFromOperand(&init) &&
         op.getMatchingIndexingMap(&init).isPermutation();
}

/// A fill is cheaper than a copy of a constant, and tells an offload pass that
/// an accumulator starts at zero.
///   before: %zero = arith.constant dense<0> : tensor<4x4xi32>
///           linalg.matmul ... outs(%zero)
///   after:  %zero = linalg.fill ins(%c0) outs(%empty)
///           linalg.matmul ... outs(%zero)
struct FillSplatDestination final
    : OpInterfaceRewritePattern<DestinationStyleOpInterface> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(DestinationStyleOpInterface op,
                                PatternRewriter &rewriter) const override {
    for (OpOperand &init : op.getDpsInitsMutable()) {
      if (SplatElementsAttr splat = matchSplat(init.get())) {
        Value start = ignoresOldContents(init)
                          ? createEmptyOf(rewriter, op.getLoc(), splat)
                          : createFillOf(rewriter, op.getLoc(), splat);
        rewriter.modifyOpInPlace(op, [&] { init.set(start); });
        return success();
      }
    }
    return rewriter.notifyMatchFailure(op,
                                       "no destination is a splat constant");
  }
};

LogicalResult fillLargeSplat(arith::ConstantOp op, PatternRewriter &rewriter) {
  SplatElementsAttr splat = matchSplat(op);
  if (!splat || splat.getNumElements() <= MaxStoredSplatElements)
    return rewriter.notifyMatchFailure(op, "it is no large splat");
  rewriter.replaceOp(op, createFillOf(rewriter, op.getLoc(), splat));
  return success();
}

//===----------------------------------------------------------------------===//
// Tensors of many parts
//===----------------------------------------------------------------------===//

/// The time of One-Shot Bufferize grows with the cube of a chain of inserts. A
/// tensor of more parts than this is put together in a buffer.
constexpr unsigned MaxInserts = 32;

bool hasManyParts(Operation *op) {
  return op->getNumOperands() > MaxInserts &&
         llvm::all_of(op->getOperandTypes(),
                      [](Type type) {
                        auto part = dyn_cast<RankedTensorType>(type);
                        return !part || part.hasStaticShape();
                      }) &&
         cast<RankedTensorType>(op->getResult(0).getType()).hasStaticShape();
}

/// Replaces `op` by a new buffer, which the caller then writes.
Value replaceByBuffer(Operation *op, PatternRewriter &rewriter) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  Value buffer = memref::AllocOp::create(
      rewriter, op->getLoc(),
      MemRefType::get(type.getShape(), type.getElementType()));
  Value tensor = createTensorOf(rewriter, op->getLoc(), buffer);
  rewriter.replaceOp(op, tensor);
  rewriter.setInsertionPoint(tensor.getDefiningOp());
  return buffer;
}

LogicalResult storeManyElements(tensor::FromElementsOp op,
                                PatternRewriter &rewriter) {
  if (!hasManyParts(op))
    return rewriter.notifyMatchFailure(op, "it has few elements");
  Location loc = op.getLoc();
  const SmallVector<Value> elements = op.getElements();
  const SmallVector<int64_t> strides =
      computeSuffixProduct(op.getType().getShape());
  Value buffer = replaceByBuffer(op, rewriter);
  for (auto [position, element] : llvm::enumerate(elements))
    memref::StoreOp::create(
        rewriter, loc, element, buffer,
        getValueOrCreateConstantIndexOp(
            rewriter, loc,
            getAsIndexOpFoldResult(rewriter.getContext(),
                                   delinearize(position, strides))));
  return success();
}

LogicalResult copyManyParts(tensor::ConcatOp op, PatternRewriter &rewriter) {
  if (!hasManyParts(op))
    return rewriter.notifyMatchFailure(op, "its parts are few, or open");
  Location loc = op.getLoc();
  const SmallVector<Value> parts = op.getInputs();
  const uint64_t axis = op.getDim();
  SmallVector<int64_t> offsets(op.getRank());
  const SmallVector<int64_t> strides(op.getRank(), 1);
  Value buffer = replaceByBuffer(op, rewriter);
  for (Value part : parts) {
    ArrayRef<int64_t> shape = cast<RankedTensorType>(part.getType()).getShape();
    // Upstream refuses even an empty view that starts at the very end.
    if (llvm::is_contained(shape, 0))
      continue;
    Value place = memref::SubViewOp::create(rewriter, loc, buffer, offsets,
                                            shape, strides);
    bufferization::MaterializeInDestinationOp::create(
        rewriter, loc, Type(), part, place, /*restrict=*/false,
        /*writable=*/true);
    offsets[axis] += shape[axis];
  }
  return success();
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

/// The rewrite to destination style crashes on a constant padding of another
/// dialect than arith, such as a complex number or poison.
struct DecomposeForeignPad final : linalg::DecomposePadOpPattern {
  using DecomposePadOpPattern::DecomposePadOpPattern;

  LogicalResult matchAndRewrite(tensor::PadOp op,
                                PatternRewriter &rewriter) const override {
    Value padding = op.getConstantPaddingValue();
    Attribute constant;
    if (!padding || !matchPattern(padding, m_Constant(&constant)) ||
        arith::ConstantOp::isBuildableWith(constant, padding.getType()))
      return rewriter.notifyMatchFailure(op, "its padding is no such constant");
    return DecomposePadOpPattern::matchAndRewrite(op, rewriter);
  }
};

/// Replaces a softmax by its reductions and elementwise ops.
LogicalResult decomposeSoftmax(linalg::SoftmaxOp op,
                               PatternRewriter &rewriter) {
  if (!op.hasPureTensorSemantics())
    return rewriter.notifyMatchFailure(op, "operands are not tensors");
  FailureOr<SmallVector<Value>> results = op.decomposeOperation(rewriter);
  if (failed(results))
    return rewriter.notifyMatchFailure(op, "upstream cannot decompose it");
  rewriter.replaceOp(op, *results);
  return success();
}

/// Replaces a pack by a pad, a reshape and a transpose.
LogicalResult decomposePack(linalg::PackOp op, PatternRewriter &rewriter) {
  return linalg::lowerPack(rewriter, op);
}

LogicalResult decomposeUnPack(linalg::UnPackOp op, PatternRewriter &rewriter) {
  return linalg::lowerUnPack(rewriter, op);
}

/// One-Shot Bufferize would fail too, but without naming the op.
WalkResult checkBufferizable(Operation *op) {
  if (isa<bufferization::BufferizableOpInterface>(op) ||
      op->hasTrait<OpTrait::IsTerminator>() ||
      !bufferization::hasTensorSemantics(op))
    return WalkResult::advance();
  return emitError(op->getLoc())
         << "'" << op->getName()
         << "' on tensors is not supported; express it in linalg";
}

struct PrepareTensorsPass final
    : impl::PrepareTensorsPassBase<PrepareTensorsPass> {
  void runOnOperation() override {
    func::FuncOp entry = getEntryFunction(getOperation());
    if (!entry)
      return signalPassFailure();
    for (BlockArgument argument : entry.getArguments())
      if (isa<RankedTensorType>(argument.getType()))
        entry.setArgAttr(argument.getArgNumber(),
                         bufferization::BufferizationDialect::kWritableAttrName,
                         BoolAttr::get(&getContext(), false));

    RewritePatternSet patterns(&getContext());
    linalg::populateConvertToDestinationStylePatterns(patterns);
    tensor::populateDecomposeTensorConcatPatterns(patterns);
    patterns.add<FillSplatDestination>(&getContext());
    patterns.add<DecomposeForeignPad>(&getContext(), /*benefit=*/2);
    patterns.add(fillLargeSplat);
    patterns.add(storeManyElements, /*benefit=*/2)
        .add(copyManyParts, /*benefit=*/2);
    patterns.add(decomposeSoftmax).add(decomposePack).add(decomposeUnPack);
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))) ||
        getOperation().walk(checkBufferizable).wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
