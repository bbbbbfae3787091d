// normalize-tensors: respells the ops on tensors that upstream refuses, or
// bufferizes to something else than they mean.

#include "compiler/Dialect/Utils/Branches.h"
#include "compiler/Transforms/NewBuffers.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_NORMALIZETENSORSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

LogicalResult castElementwise(tensor::BitcastOp op, PatternRewriter &rewriter) {
  Value source = rewriter.createOrFold<tensor::CastOp>(
      op.getLoc(), op.getType().clone(getElementTypeOrSelf(op.getSource())),
      op.getSource());
  rewriter.replaceOp(op, rewriter.createOrFold<arith::BitcastOp>(
                             op.getLoc(), op.getType(), source));
  return success();
}

/// Upstream would choose element by element, as if the shapes were equal.
LogicalResult selectWholeTensor(arith::SelectOp op, PatternRewriter &rewriter) {
  auto type = dyn_cast<RankedTensorType>(op.getType());
  if (!type || type.hasStaticShape() ||
      !op.getCondition().getType().isInteger())
    return rewriter.notifyMatchFailure(op, "its choices have one shape");
  branchForSelect(rewriter, op);
  return success();
}

/// Upstream's folding of a `tensor.concat` would make its parts dense.
LogicalResult concatenateSparse(tensor::ConcatOp op,
                                PatternRewriter &rewriter) {
  auto isStatic = [](Type type) {
    return cast<ShapedType>(type).hasStaticShape();
  };
  if (!sparse_tensor::hasAnySparseOperandOrResult(op) ||
      op.getInputs().size() < 2 ||
      !llvm::all_of(op->getOperandTypes(), isStatic))
    return rewriter.notifyMatchFailure(
        op, "it joins no sparse parts of known sizes");
  rewriter.replaceOpWithNewOp<sparse_tensor::ConcatenateOp>(
      op, op.getType(), op.getInputs(),
      rewriter.getIndexAttr(static_cast<int64_t>(op.getDim())));
  return success();
}

/// Upstream would give the op a dense destination, unless an operand has the
/// type of its result.
struct MapIntoSparse final : OpTraitRewritePattern<OpTrait::Elementwise> {
  using OpTraitRewritePattern::OpTraitRewritePattern;

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (op->getNumResults() != 1 || !sparse_tensor::hasAnySparseResult(op) ||
        llvm::is_contained(op->getOperandTypes(), op->getResult(0).getType()))
      return rewriter.notifyMatchFailure(op, "upstream finds a destination");
    auto type = cast<RankedTensorType>(op->getResult(0).getType());
    Value empty = tensor::EmptyOp::create(
        rewriter, op->getLoc(),
        tensor::getMixedSizes(rewriter, op->getLoc(), op->getOperand(0)),
        type.getElementType(), type.getEncoding());
    auto map = linalg::MapOp::create(
        rewriter, op->getLoc(), op->getOperands(), empty,
        [&](OpBuilder &builder, Location loc, ValueRange elements) {
          Operation *scalar = builder.insert(op->clone());
          scalar->setOperands(elements.take_front(op->getNumOperands()));
          scalar->getResult(0).setType(type.getElementType());
          linalg::YieldOp::create(builder, loc, scalar->getResults());
        });
    rewriter.replaceOp(op, rewriter.createOrFold<tensor::CastOp>(
                               op->getLoc(), type, map->getResult(0)));
    return success();
  }
};

/// Upstream would insert an empty last part at an offset that it then refuses.
LogicalResult dropEmptyParts(tensor::ConcatOp op, PatternRewriter &rewriter) {
  const auto parts = llvm::filter_to_vector(op.getInputs(), [&](Value part) {
    return cast<ShapedType>(part.getType()).getDimSize(op.getDim()) != 0;
  });
  if (parts.empty() || parts.size() == op.getInputs().size())
    return rewriter.notifyMatchFailure(op, "all its parts are empty, or none");
  rewriter.modifyOpInPlace(op, [&] { op->setOperands(parts); });
  return success();
}

//===----------------------------------------------------------------------===//
// Pads
//===----------------------------------------------------------------------===//

/// Whether the body of a pad may fail at some points, and not at others.
bool mayFailSomewhere(Block &body) {
  auto findRisk = [](Operation *op) {
    return isa<tensor::ExtractOp>(op) || !isPure(op) ? WalkResult::interrupt()
                                                     : WalkResult::advance();
  };
  return !llvm::all_of(body.getArguments(), std::mem_fn(&Value::use_empty)) &&
         body.walk(findRisk).wasInterrupted();
}

/// The padding of a box of the result of `op`.
Value generatePadding(OpBuilder &builder, tensor::PadOp op,
                      ArrayRef<OpFoldResult> offsets,
                      ArrayRef<OpFoldResult> sizes) {
  const auto [shape, openSizes] = decomposeMixedValues(sizes);
  const SmallVector<Value> origin =
      getValueOrCreateConstantIndexOp(builder, op.getLoc(), offsets);
  return tensor::GenerateOp::create(
      builder, op.getLoc(), op.getType().clone(shape), openSizes,
      [&](OpBuilder &inner, Location loc, ValueRange point) {
        IRMapping mapping;
        for (auto [index, start, step] :
             llvm::zip_equal(op.getRegion().getArguments(), origin, point))
          mapping.map(index, arith::AddIOp::create(inner, loc, start, step));
        for (Operation &step : op.getRegion().front())
          inner.clone(step, mapping);
      });
}

/// Upstream evaluates the body for the source's points too, where a reflection
/// reads out of bounds.
///   before: tensor.pad %x low[3] high[0] { tensor.extract %x[3 - %i] }
///   after:  %inner = tensor.insert_slice %x into %empty[3] [8] [1]
///           %border = tensor.generate { tensor.extract %x[3 - %i] }
///           tensor.insert_slice %border into %inner[0] [3] [1]
LogicalResult generateOnlyBorder(tensor::PadOp op, PatternRewriter &rewriter) {
  ReifiedRankedShapedTypeDims shapes;
  if (!mayFailSomewhere(*op.getBody()) ||
      failed(reifyResultShapes(rewriter, op, shapes)))
    return rewriter.notifyMatchFailure(op, "its body is safe at any point");
  Location loc = op.getLoc();
  const SmallVector<OpFoldResult> lows = op.getMixedLowPad();
  const SmallVector<OpFoldResult> inner =
      tensor::getMixedSizes(rewriter, loc, op.getSource());
  const SmallVector<OpFoldResult> ones(lows.size(), rewriter.getIndexAttr(1));
  Value whole = tensor::EmptyOp::create(rewriter, loc, shapes.front(),
                                        op.getType().getElementType());
  // An empty slice may start at the very end, which upstream refuses.
  if (llvm::none_of(inner, isZeroInteger))
    whole = tensor::InsertSliceOp::create(rewriter, loc, op.getSource(), whole,
                                          lows, inner, ones);

  // Each axis has two faces, which leave out those of the axes before it.
  SmallVector<OpFoldResult> offsets(lows.size(), rewriter.getIndexAttr(0));
  SmallVector<OpFoldResult> sizes = shapes.front();
  for (auto [offset, size, low, middle, high] :
       llvm::zip_equal(offsets, sizes, lows, inner, op.getMixedHighPad())) {
    OpFoldResult end = affine::makeComposedFoldedAffineApply(
        rewriter, loc,
        rewriter.getAffineDimExpr(0) + rewriter.getAffineDimExpr(1),
        {low, middle});
    for (const auto &face : {std::pair(offset, low), std::pair(end, high)}) {
      std::tie(offset, size) = face;
      if (llvm::none_of(sizes, isZeroInteger))
        whole = tensor::InsertSliceOp::create(
            rewriter, loc, generatePadding(rewriter, op, offsets, sizes), whole,
            offsets, sizes, ones);
    }
    offset = low;
    size = middle;
  }
  rewriter.replaceOp(
      op, rewriter.createOrFold<tensor::CastOp>(loc, op.getType(), whole));
  return success();
}

//===----------------------------------------------------------------------===//
// Between buffers and tensors
//===----------------------------------------------------------------------===//

/// A tensor that no later write to `buffer` can change.
Value createSnapshot(OpBuilder &builder, Location loc, Value buffer) {
  return createTensorOf(builder, loc, createDenseCopy(builder, loc, buffer));
}

/// One-Shot Bufferize takes only a buffer that no other tensor stands for.
LogicalResult snapshotSharedBuffer(bufferization::ToTensorOp op,
                                   PatternRewriter &rewriter) {
  if (op.getRestrict() || !isa<MemRefType>(op.getBuffer().getType()))
    return rewriter.notifyMatchFailure(op, "it is restricted, or unranked");
  rewriter.replaceOp(op, createSnapshot(rewriter, op.getLoc(), op.getBuffer()));
  return success();
}

/// Whether ops write a `writable` tensor in place is left to chance. So they
/// never do, unless the buffer is a temporary or is overwritten anyway.
LogicalResult protectBuffer(bufferization::ToTensorOp op,
                            PatternRewriter &rewriter) {
  Value buffer = op.getBuffer();
  if (!op.getRestrict() || !op.getWritable() ||
      buffer.getDefiningOp<memref::AllocOp>() ||
      llvm::any_of(buffer.getUsers(),
                   llvm::IsaPred<bufferization::MaterializeInDestinationOp>))
    return rewriter.notifyMatchFailure(op, "no write in place would show");
  rewriter.modifyOpInPlace(op, [&] { op.setWritable(false); });
  return success();
}

/// The op insists on writing in place, which an argument does not allow.
LogicalResult copyIntoTensor(bufferization::MaterializeInDestinationOp op,
                             PatternRewriter &rewriter) {
  if (!llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>))
    return rewriter.notifyMatchFailure(op, "its destination is a buffer");
  rewriter.replaceOpWithNewOp<linalg::CopyOp>(op, op.getSource(), op.getDest());
  return success();
}

/// Upstream decomposes a softmax only on tensors.
LogicalResult moveSoftmaxToTensors(linalg::SoftmaxOp op,
                                   PatternRewriter &rewriter) {
  if (!op.hasPureBufferSemantics())
    return rewriter.notifyMatchFailure(op, "its operands are not buffers");
  Value input = createSnapshot(rewriter, op.getLoc(), op.getInput());
  auto softmax = linalg::SoftmaxOp::create(
      rewriter, op.getLoc(), input.getType(), input, input, op.getDimension());
  rewriter.replaceOpWithNewOp<bufferization::MaterializeInDestinationOp>(
      op, Type(), softmax->getResult(0), op.getOutput(), /*restrict=*/false,
      /*writable=*/true);
  return success();
}

/// Whether `op` may leave elements of `init` as they are, and reads none.
bool overwritesOnlyPart(linalg::GenericOp op, OpOperand &init) {
  llvm::SmallBitVector unitAxes;
  for (const int64_t size : op.getShape(&init))
    unitAxes.push_back(size == 1);
  const AffineMap map = op.getMatchingIndexingMap(&init).dropResults(unitAxes);
  // An open size is negative, and may turn out to be 0.
  auto mayReduceNothing = [&](const auto &loop) {
    return loop.value() <= 0 && !map.isFunctionOfDim(loop.index());
  };
  return !op.payloadUsesValueFromOperand(&init) &&
         (!map.isProjectedPermutation() ||
          llvm::any_of(llvm::enumerate(op.getStaticLoopRanges()),
                       mayReduceNothing));
}

/// One-Shot Bufferize drops the old contents of a destination that the body
/// does not read, even if the op writes just a diagonal of it.
LogicalResult updatePartOnBuffers(linalg::GenericOp op,
                                  PatternRewriter &rewriter) {
  if (!op.hasPureTensorSemantics() ||
      llvm::none_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
        return overwritesOnlyPart(op, init);
      }))
    return rewriter.notifyMatchFailure(op, "no old contents are at risk");
  Location loc = op.getLoc();
  SmallVector<Value> operands = op->getOperands();
  for (auto [operand, use] : llvm::zip_equal(operands, op->getOpOperands())) {
    auto type = dyn_cast<RankedTensorType>(operand.getType());
    if (!type)
      continue;
    operand = bufferization::ToBufferOp::create(
        rewriter, loc, MemRefType::get(type.getShape(), type.getElementType()),
        operand, /*read_only=*/true);
    if (op.isDpsInit(&use))
      operand = createDenseCopy(rewriter, loc, operand);
  }
  auto update = clone(rewriter, op, TypeRange(), operands);
  rewriter.replaceOp(
      op, llvm::map_to_vector(update.getOutputs(), [&](Value buffer) {
        return createTensorOf(rewriter, loc, buffer);
      }));
  return success();
}

struct NormalizeTensorsPass final
    : impl::NormalizeTensorsPassBase<NormalizeTensorsPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add(castElementwise)
        .add(selectWholeTensor)
        .add(concatenateSparse)
        .add<MapIntoSparse>(&getContext())
        .add(dropEmptyParts)
        .add(generateOnlyBorder)
        .add(snapshotSharedBuffer)
        .add(protectBuffer)
        .add(copyIntoTensor)
        .add(moveSoftmaxToTensors)
        .add(updatePartOnBuffers);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};

} // namespace
} // namespace hilt
