// normalize-sparse-ops: leaves only those ops on sparse tensors that the
// sparsifier knows, in the forms that it expects.

#include "compiler/Dialect/Utils/Branches.h"
#include "compiler/Dialect/Utils/Generics.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Products.h"
#include "compiler/Transforms/Sparse/Conversions.h"
#include "compiler/Transforms/Sparse/EmptyTensors.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensorType.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

#define GEN_PASS_DEF_NORMALIZESPARSEOPSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

bool isSlice(Value tensor) {
  const SparseTensorEncodingAttr encoding =
      getSparseTensorEncoding(tensor.getType());
  return encoding && encoding.isSlice();
}

void splitConversion(RewriterBase &rewriter, Operation *op) {
  rewriter.replaceOp(op,
                     createConversion(rewriter, op->getOperand(0),
                                      getRankedTensorType(op->getResult(0))));
}

/// Leaves `--mend-narrow-indices` only upstream's casts.
void castThroughWord(RewriterBase &rewriter, arith::IndexCastOp op) {
  rewriter.setInsertionPoint(op);
  Type word = rewriter.getI32Type();
  if (isNarrowIndex(op.getIn().getType()))
    op.getInMutable().set(
        arith::ExtSIOp::create(rewriter, op.getLoc(), word, op.getIn()));
  else if (isNarrowIndex(op.getType()))
    rewriter.replaceOpWithNewOp<arith::TruncIOp>(
        op, op.getType(),
        arith::IndexCastOp::create(rewriter, op.getLoc(), word, op.getIn()));
}

/// The sparsifier reads the bounds of a slice from its type, which folding may
/// have dropped. Only loops can read a slice, so other users get a copy.
void describeSlice(RewriterBase &rewriter, tensor::ExtractSliceOp op) {
  if (!hasAnySparseOperand(op) || op.getDroppedDims().any())
    return;
  if (const SparseTensorType source = getSparseTensorType(op.getSource());
      !source.isIdentity() ||
      !llvm::all_of(source.getLvlTypes(), [](LevelType level) {
        return isDenseLT(level) || level == LevelFormat::Compressed;
      })) {
    auto plain = SparseTensorEncodingAttr::get(
        op.getContext(),
        SmallVector<LevelType>(source.getDimRank(), LevelFormat::Compressed));
    op.getSourceMutable().set(
        createConversion(rewriter, op.getSource(), source.withEncoding(plain)));
  }
  SmallVector<SparseTensorDimSliceAttr> bounds;
  auto get = [](int64_t value) {
    return ShapedType::isStatic(value) ? value
                                       : SparseTensorDimSliceAttr::kDynamic;
  };
  for (auto [offset, size, stride] : llvm::zip_equal(
           op.getStaticOffsets(), op.getStaticSizes(), op.getStaticStrides()))
    bounds.push_back(SparseTensorDimSliceAttr::get(op.getContext(), get(offset),
                                                   get(size), get(stride)));
  RankedTensorType declared = op.getType();
  op.getResult().setType(declared.cloneWithEncoding(
      getSparseTensorEncoding(op.getSourceType()).withDimSlices(bounds)));

  rewriter.setInsertionPointAfter(op);
  for (OpOperand *use :
       llvm::to_vector(llvm::make_pointer_range(op->getUses())))
    if (auto reader = dyn_cast<linalg::LinalgOp>(use->getOwner());
        reader ? !reader.isDpsInput(use)
               : !isa<ConvertOp, ForeachOp, tensor::DimOp>(use->getOwner()))
      use->set(createConversion(rewriter, op, declared));
}

/// Upstream cannot convert to the type of a slice, and no user needs one.
void dropSliceTypes(Operation *root) {
  root->walk([](Operation *op) {
    if (!isa<tensor::CastOp, tensor::ExtractSliceOp>(op) ||
        !isSlice(op->getResult(0)))
      return;
    if (isa<tensor::CastOp>(op) &&
        llvm::all_of(op->getUsers(),
                     llvm::IsaPred<ConvertOp, ForeachOp, linalg::LinalgOp>)) {
      op->replaceAllUsesWith(op->getOperands());
      return op->erase();
    }
    const SparseTensorType type = getSparseTensorType(op->getResult(0));
    op->getResult(0).setType(type.withoutDimSlices());
  });
}

/// Insertions change their tensor in place, so no two may start from one.
void separateEmptyTensors(RewriterBase &rewriter, Operation *root) {
  SmallVector<Operation *> sources;
  root->walk([&](Operation *op) {
    if (hasAnySparseResult(op) && hasNoEntries(op->getResult(0)))
      sources.push_back(op);
  });
  for (Operation *op : llvm::reverse(sources)) {
    for (OpOperand *use :
         llvm::to_vector(llvm::make_pointer_range(op->getUses())))
      makeEmpty(rewriter, *use);
    if (op->use_empty())
      rewriter.eraseOp(op);
  }
}

/// Upstream computes a dense product only where a sparse tensor samples it, if
/// it is a generic op that starts from a constant.
void exposeProducts(RewriterBase &rewriter, linalg::LinalgOp op) {
  for (Value input : op.getDpsInputs()) {
    auto product = input.getDefiningOp<linalg::LinalgOp>();
    if (!product || !product->hasOneUse() || hasAnySparseOperand(product) ||
        !linalg::isaContractionOpInterface(product) ||
        product.hasDynamicShape() || op.getNumReductionLoops() != 0)
      continue;
    rewriter.setInsertionPoint(product);
    if (const TypedAttr start = getUniformValue(product.getDpsInits().front()))
      product.setDpsInitOperand(
          0, arith::ConstantOp::create(
                 rewriter, product.getLoc(),
                 DenseElementsAttr::get(getRankedTensorType(input), start)));
    toGeneric(rewriter, product);
  }
}

/// The sparsifier would still order the loops by their levels.
void dropUnreadInputs(RewriterBase &rewriter, linalg::GenericOp op) {
  // Its result only says whether an operand went.
  if (llvm::any_of(op.getRegionInputArgs(), std::mem_fn(&Value::use_empty)))
    (void)linalg::deduplicateOperandsAndRemoveDeadResults(
        rewriter, op, /*removeOutputs=*/false);
}

WalkResult normalize(RewriterBase &rewriter, Operation *op) {
  if (isa<NewOp, OutOp>(op))
    return emitError(op->getLoc())
           << "a tile has no files; make the tensor an argument or a result";
  if (auto cast = dyn_cast<arith::IndexCastOp>(op)) {
    castThroughWord(rewriter, cast);
    return success();
  }
  if (!hasAnySparseOperandOrResult(op))
    return success();
  rewriter.setInsertionPoint(op);
  TypeSwitch<Operation *>(op)
      .Case<PrintOp, bufferization::DeallocTensorOp>(
          [&](Operation *) { rewriter.eraseOp(op); })
      .Case<ConvertOp, tensor::CastOp>(
          [&](Operation *) { splitConversion(rewriter, op); })
      .Case([&](tensor::ExtractSliceOp op) { describeSlice(rewriter, op); })
      .Case([&](arith::SelectOp op) { branchForSelect(rewriter, op); })
      .Case([&](linalg::GenericOp op) {
        exposeProducts(rewriter, op);
        dropUnreadInputs(rewriter, op);
      })
      .Case([&](linalg::LinalgOp op) {
        exposeProducts(rewriter, op);
        toGeneric(rewriter, op);
      });
  return success();
}

struct NormalizeSparseOpsPass final
    : impl::NormalizeSparseOpsPassBase<NormalizeSparseOpsPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    separateEmptyTensors(rewriter, getOperation());
    dropSliceTypes(getOperation());
    // The result only says whether there was a cast.
    getOperation().walk([](ConvertOp op) { (void)tensor::foldTensorCast(op); });
    if (getOperation()
            ->walk([&](Operation *op) { return normalize(rewriter, op); })
            .wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
