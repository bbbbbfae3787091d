// fuse-elementwise: decides which ops on tensors share a body. Upstream's
// transformations do the rewriting.

#include "compiler/Dialect/Utils/Generics.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using linalg::GenericOp;
using linalg::LinalgOp;

namespace hilt {

#define GEN_PASS_DEF_FUSEELEMENTWISEPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

//===----------------------------------------------------------------------===//
// Kinds of op
//===----------------------------------------------------------------------===//

/// Whether `op` is on tensors, has no windows, and only computes in its body.
bool isPointwise(LinalgOp op) {
  auto isPlain = [](AffineMap map) {
    return map.isProjectedPermutation(/*allowZeroInResults=*/true);
  };
  auto onlyComputes = [](Operation &inner) {
    return inner.getNumRegions() == 0 && isMemoryEffectFree(&inner) &&
           llvm::none_of(inner.getOperandTypes(), llvm::IsaPred<ShapedType>);
  };
  return op && op.hasPureTensorSemantics() &&
         llvm::all_of(op.getIndexingMapsArray(), isPlain) &&
         llvm::all_of(*op.getBlock(), onlyComputes);
}

bool isElementwiseOp(LinalgOp op) {
  return isPointwise(op) && op.getNumReductionLoops() == 0 &&
         llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
           return op.getMatchingIndexingMap(&init).isPermutation();
         });
}

/// Whether no element of `operand` is read at more than one point.
bool isReadOnce(OpOperand &operand) {
  auto op = cast<LinalgOp>(operand.getOwner());
  const AffineMap map = op.getMatchingIndexingMap(&operand);
  return llvm::all_of(
      llvm::enumerate(op.getStaticLoopRanges()), [&](auto loop) {
        return loop.value() == 1 || map.isFunctionOfDim(loop.index());
      });
}

/// A reduction that is neither a contraction nor over windows.
bool isPlainReduction(LinalgOp op) {
  return isPointwise(op) && op.getNumReductionLoops() != 0 &&
         !linalg::isaContractionOpInterface(op) &&
         llvm::any_of(op.getDpsInputOperands(),
                      [](OpOperand *input) { return isReadOnce(*input); });
}

bool canAbsorb(LinalgOp op) {
  return isElementwiseOp(op) || isPlainReduction(op);
}

bool onlyMoves(LinalgOp op) { return llvm::hasSingleElement(*op.getBlock()); }

bool isBroadcast(LinalgOp op) {
  return onlyMoves(op) &&
         llvm::none_of(op.getDpsInputOperands(),
                       [](OpOperand *input) { return isReadOnce(*input); });
}

/// Whether `value` may come from the crossbars, which can also apply the
/// elementwise op that reads it.
bool isIntegerSums(Value value) {
  auto op = value.getDefiningOp<LinalgOp>();
  return op && op.getNumReductionLoops() != 0 && op.getNumDpsInputs() == 2 &&
         getElementTypeOrSelf(value).isInteger(32) &&
         llvm::all_of(op.getDpsInputs(), [](Value factor) {
           return getElementTypeOrSelf(factor).isInteger(8);
         });
}

//===----------------------------------------------------------------------===//
// Fusion
//===----------------------------------------------------------------------===//

/// A destination that is only overwritten must not count as a use of the op
/// that computed it.
///   before: %b = linalg.exp ins(%a) outs(%a)
///   after:  %b = linalg.exp ins(%a) outs(%empty)
void detachDestinations(RewriterBase &rewriter, LinalgOp op) {
  rewriter.setInsertionPoint(op);
  for (OpOperand &init : op.getDpsInitsMutable()) {
    auto type = cast<RankedTensorType>(init.get().getType());
    if (!type.hasStaticShape() || op.payloadUsesValueFromOperand(&init) ||
        !isa_and_present<LinalgOp, tensor::CollapseShapeOp,
                         tensor::ExpandShapeOp>(init.get().getDefiningOp()))
      continue;
    Value empty =
        tensor::EmptyOp::create(rewriter, op.getLoc(), type, ValueRange());
    rewriter.modifyOpInPlace(op, [&] { init.set(empty); });
  }
}

/// before: %zeros = linalg.fill ins(%zero)
///         linalg.max ins(%x, %zeros)
/// after:  linalg.generic ins(%x) { maximumf %element, %zero }
struct InlineSplats final : OpInterfaceRewritePattern<LinalgOp> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(LinalgOp op,
                                PatternRewriter &rewriter) const override {
    if (!canAbsorb(op) || onlyMoves(op))
      return rewriter.notifyMatchFailure(op, "it keeps its operands");
    for (OpOperand *input : op.getDpsInputOperands()) {
      if (!op.payloadUsesValueFromOperand(input))
        continue;
      Value scalar;
      SplatElementsAttr splat;
      Type element = getElementTypeOrSelf(input->get());
      if (op.isScalar(input))
        scalar = input->get();
      else if (auto fill = input->get().getDefiningOp<linalg::FillOp>();
               fill && fill.value().getType() == element)
        scalar = fill.value();
      else if (element.isSignlessIntOrIndexOrFloat() &&
               matchPattern(input->get(), m_Constant(&splat)))
        scalar = arith::ConstantOp::create(rewriter, op.getLoc(),
                                           splat.getSplatValue<TypedAttr>());
      else
        continue;
      const unsigned number = input->getOperandNumber();
      rewriter.replaceAllUsesWith(
          toGeneric(rewriter, op).getBody()->getArgument(number), scalar);
      return success();
    }
    return rewriter.notifyMatchFailure(op, "no input is a splat");
  }
};

/// before: %t = linalg.add ins(%a, %b)
///         %r = linalg.exp ins(%t)
/// after:  %r = linalg.generic ins(%a, %b) { exp(a + b) }
struct FuseProducer final : OpInterfaceRewritePattern<LinalgOp> {
  /// It comes last, when dead and repeated operands are gone.
  FuseProducer(MLIRContext *context, const FuseElementwisePassOptions &limits)
      : OpInterfaceRewritePattern(context, /*benefit=*/0), limits(limits) {}

  LogicalResult matchAndRewrite(LinalgOp consumer,
                                PatternRewriter &rewriter) const override {
    if (!canAbsorb(consumer))
      return rewriter.notifyMatchFailure(
          consumer, "it is neither elementwise nor a plain reduction");
    for (OpOperand *input : consumer.getDpsInputOperands()) {
      if (!shouldFuse(*input))
        continue;
      // The driver comes back to an op that has become generic.
      for (LinalgOp op : {input->get().getDefiningOp<LinalgOp>(), consumer})
        if (!isa<GenericOp>(op)) {
          toGeneric(rewriter, op);
          return success();
        }
      if (linalg::areElementwiseOpsFusable(input))
        return fuse(rewriter, input);
    }
    return rewriter.notifyMatchFailure(consumer, "no producer should join it");
  }

private:
  bool shouldFuse(OpOperand &input) const {
    auto consumer = cast<LinalgOp>(input.getOwner());
    auto producer = input.get().getDefiningOp<LinalgOp>();
    if (!isElementwiseOp(producer) || isa<linalg::FillOp>(producer) ||
        producer->getBlock() != consumer->getBlock() ||
        llvm::any_of(producer.getRegionOutputArgs(),
                     [](Value element) { return !element.use_empty(); }))
      return false;
    if (countOps(producer) + countOps(consumer) > limits.maxOps ||
        producer.getNumDpsInputs() + consumer->getNumOperands() - 1 >
            limits.maxOperands)
      return false;
    if (llvm::any_of(producer.getDpsInputs(), isIntegerSums) &&
        (!isElementwiseOp(consumer) ||
         llvm::any_of(consumer.getDpsInputs(), isIntegerSums)))
      return false;
    return isBroadcast(producer) ||
           (isReadOnce(input) && hasNoOtherReader(producer, input));
  }

  static size_t countOps(LinalgOp op) {
    return op.getBlock()->getOperations().size() - 1;
  }

  static bool isYielded(OpOperand &use, Block *block) {
    return use.getOwner() == &block->back();
  }

  /// A terminator does not count if the fused op can yield that result too.
  static bool hasNoOtherReader(LinalgOp producer, OpOperand &input) {
    auto consumer = cast<LinalgOp>(input.getOwner());
    const bool canYieldMore =
        isElementwiseOp(consumer) &&
        consumer.getMatchingIndexingMap(&input).isPermutation();
    return llvm::all_of(producer->getUses(), [&](OpOperand &use) {
      if (use.getOwner() != consumer)
        return canYieldMore && isYielded(use, consumer->getBlock());
      return use.get() == input.get() && consumer.isDpsInput(&use) &&
             consumer.getMatchingIndexingMap(&use) ==
                 consumer.getMatchingIndexingMap(&input);
    });
  }

  static LogicalResult fuse(PatternRewriter &rewriter, OpOperand *input) {
    Operation *producer = input->get().getDefiningOp();
    Operation *consumer = input->getOwner();
    const bool isShared = isBroadcast(cast<LinalgOp>(producer));
    const FailureOr<linalg::ElementwiseOpFusionResult> fused =
        linalg::fuseElementwiseOps(rewriter, input);
    if (failed(fused))
      return rewriter.notifyMatchFailure(consumer, "no operand sizes a loop");
    for (Value result : producer->getResults())
      if (Value kept = fused->replacements.lookup(result); kept && !isShared)
        rewriter.replaceUsesWithIf(result, kept, [&](OpOperand &use) {
          return isYielded(use, consumer->getBlock());
        });
    rewriter.replaceOp(consumer, fused->fusedOp->getResults().take_back(
                                     consumer->getNumResults()));
    return success();
  }

  FuseElementwisePassOptions limits;
};

//===----------------------------------------------------------------------===//
// Reshapes
//===----------------------------------------------------------------------===//

/// Whether `value` has one use, and its producer gains if that use is direct.
bool seeksConsumer(Value value) {
  return value.hasOneUse() &&
         (isIntegerSums(value) ||
          isElementwiseOp(value.getDefiningOp<LinalgOp>()));
}

/// Whether the reshape that `input` reads should move behind its reader. That
/// reshapes the other inputs, so none may be direct yet; hence no move is ever
/// undone.
bool shouldSinkReshape(OpOperand *input) {
  auto consumer = dyn_cast<LinalgOp>(input->getOwner());
  Operation *reshape = input->get().getDefiningOp();
  return isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
             reshape) &&
         reshape->hasOneUse() && seeksConsumer(reshape->getOperand(0)) &&
         isElementwiseOp(consumer) && consumer.isDpsInput(input) &&
         !consumer.hasDynamicShape() && !onlyMoves(consumer) &&
         llvm::none_of(consumer.getDpsInputs(), seeksConsumer);
}

/// Whether the expansion that reads `source` should move before its producer.
bool shouldHoistReshape(OpOperand *source) {
  Operation *reshape = source->getOwner();
  auto producer = source->get().getDefiningOp<LinalgOp>();
  return isa<tensor::ExpandShapeOp>(reshape) && reshape->hasOneUse() &&
         source->get().hasOneUse() && isElementwiseOp(producer) &&
         !producer.hasDynamicShape() &&
         llvm::none_of(producer.getDpsInputs(), isIntegerSums) &&
         canAbsorb(dyn_cast<LinalgOp>(*reshape->user_begin()));
}

/// Upstream moves some reshapes only past generic ops.
struct GeneralizeBehindReshape final : OpInterfaceRewritePattern<LinalgOp> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(LinalgOp op,
                                PatternRewriter &rewriter) const override {
    if (isa<GenericOp>(op) ||
        llvm::none_of(op.getDpsInputOperands(), shouldSinkReshape))
      return rewriter.notifyMatchFailure(op, "no reshape waits to pass it");
    toGeneric(rewriter, op);
    return success();
  }
};

struct FuseElementwisePass final
    : impl::FuseElementwisePassBase<FuseElementwisePass> {
  using Base::Base;

  /// Fuses until nothing changes, while reshapes move in one direction.
  LogicalResult fuseWhileMoving(const linalg::ControlFusionFn &shouldMove) {
    MLIRContext *context = &getContext();
    RewritePatternSet patterns(context);
    patterns.add<InlineSplats, GeneralizeBehindReshape>(context);
    patterns.add<FuseProducer>(context,
                               FuseElementwisePassOptions{maxOps, maxOperands});
    linalg::populateEraseUnusedOperandsAndResultsPatterns(patterns);
    linalg::populateFoldReshapeOpsByExpansionPatterns(patterns, shouldMove);
    linalg::populateFoldReshapeOpsByCollapsingPatterns(patterns, shouldMove);
    tensor::CollapseShapeOp::getCanonicalizationPatterns(patterns, context);
    tensor::ExpandShapeOp::getCanonicalizationPatterns(patterns, context);
    tensor::populateFoldTensorEmptyPatterns(patterns);
    return applyPatternsGreedily(
        getOperation(), std::move(patterns),
        GreedyRewriteConfig().setUseTopDownTraversal());
  }

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation()->walk([&](LinalgOp op) {
      if (isElementwiseOp(op))
        detachDestinations(rewriter, op);
    });
    if (failed(fuseWhileMoving(shouldSinkReshape)) ||
        failed(fuseWhileMoving(shouldHoistReshape))) {
      getOperation()->emitError("the fusion of elementwise ops does not end");
      signalPassFailure();
    }
  }
};

} // namespace
} // namespace hilt
