#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_PREPARETENSORSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// A fill is cheaper than a copy of a constant, and tells an offload pass that
/// an accumulator starts at zero.
///   before: %zero = arith.constant dense<0> : tensor<4x4xi32>
///           linalg.matmul ... outs(%zero)
///   after:  %zero = linalg.fill ins(%c0) outs(%empty)
///           linalg.matmul ... outs(%zero)
struct FillSplatDestination final
    : OpInterfaceRewritePattern<linalg::LinalgOp> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(linalg::LinalgOp op,
                                PatternRewriter &rewriter) const override {
    for (OpOperand &init : op.getDpsInitsMutable()) {
      SplatElementsAttr splat;
      if (!matchPattern(init.get(), m_Constant(&splat)) ||
          !isa<RankedTensorType>(splat.getType()) ||
          !splat.getElementType().isSignlessIntOrIndexOrFloat())
        continue;
      Value start = tensor::EmptyOp::create(rewriter, op.getLoc(),
                                            splat.getType().getShape(),
                                            splat.getElementType());
      if (op.payloadUsesValueFromOperand(&init) ||
          !writesEverything(op, init)) {
        Value element = arith::ConstantOp::create(
            rewriter, op.getLoc(),
            cast<TypedAttr>(splat.getSplatValue<Attribute>()));
        start = linalg::FillOp::create(rewriter, op.getLoc(), element, start)
                    .getResult(0);
      }
      rewriter.modifyOpInPlace(op, [&] { init.set(start); });
      return success();
    }
    return rewriter.notifyMatchFailure(op,
                                       "no destination is a splat constant");
  }

  static bool writesEverything(linalg::LinalgOp op, OpOperand &init) {
    return op.getMatchingIndexingMap(&init).isPermutation();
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
    patterns.add(decomposeSoftmax).add(decomposePack).add(decomposeUnPack);
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))) ||
        getOperation().walk(checkBufferizable).wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
