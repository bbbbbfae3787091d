// normalize-sparse-ops: respells the ops on sparse tensors that the sparsifier
// refuses, or would let change a value that lives on.

#include "compiler/Transforms/ArrayBuilder.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Products.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/SparseTensor/Utils/Merger.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"

using namespace mlir;
using namespace mlir::sparse_tensor;
using bufferization::AllocTensorOp;

namespace hilt {

#define GEN_PASS_DEF_NORMALIZESPARSEOPSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Whether a sparse tensor is known to have no entries.
bool hasNoEntries(Value tensor) {
  auto isZero = [](Value value) {
    const TypedAttr element = getUniformValue(value);
    return element && (matchPattern(element, m_Zero()) ||
                       matchPattern(element, m_AnyZeroFloat()));
  };
  return TypeSwitch<Operation *, bool>(
             tensor.getDefiningOp() ? tensor.getDefiningOp()
                                    : tensor.getParentBlock()->getParentOp())
      .Case([](tensor::EmptyOp) { return true; })
      .Case([](AllocTensorOp alloc) { return !alloc.getCopy(); })
      .Case([](tensor::CastOp cast) { return hasNoEntries(cast.getSource()); })
      .Case([&](linalg::FillOp fill) { return isZero(fill.value()); })
      .Case([&](ConvertOp convert) { return isZero(convert.getSource()); })
      .Default(false);
}

/// Replaces the sparse tensor of `use` by one of its own, without entries.
void makeEmpty(RewriterBase &rewriter, OpOperand &use) {
  rewriter.setInsertionPoint(use.getOwner());
  Value old = use.get();
  SmallVector<Value> sizes;
  if (auto empty = old.getDefiningOp<tensor::EmptyOp>())
    sizes = empty.getDynamicSizes();
  else if (auto alloc = old.getDefiningOp<AllocTensorOp>();
           alloc && !alloc.getCopy())
    sizes = alloc.getDynamicSizes();
  else
    sizes = tensor::createDynamicDimValues(rewriter, old.getLoc(), old);
  use.set(AllocTensorOp::create(rewriter, old.getLoc(),
                                cast<RankedTensorType>(old.getType()), sizes));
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

/// Whether the result of `op` has entries only where its destination has.
bool keepsPattern(linalg::GenericOp op) {
  Merger merger(op->getNumOperands(), op.getNumLoops(), /*maxLvlRank=*/0);
  const std::optional<ExprId> body = merger.buildTensorExpFromLinalg(op);
  return body && merger.isSingleCondition(merger.getOutTensorID(), *body);
}

/// The sparsifier either inserts into an empty destination, or updates the
/// values that are there.
LogicalResult settleDestination(RewriterBase &rewriter, linalg::GenericOp op) {
  if (op.getNumDpsInits() != 1 || !hasAnySparseResult(op))
    return success();
  const Indexed init = Indexed::get(op, op.getDpsInitOperand(0));
  if (hasNoEntries(init.value))
    return success();
  const BlockArgument element = op.getRegionOutputArgs().front();
  if (!element.use_empty() && keepsPattern(op)) {
    rewriter.setInsertionPoint(op);
    op.setDpsInitOperand(
        0, AllocTensorOp::create(rewriter, op.getLoc(),
                                 cast<RankedTensorType>(init.value.getType()),
                                 ValueRange(), /*copy=*/init.value));
    return success();
  }
  if (!element.use_empty()) {
    if (op.getNumReductionLoops() != 0)
      return emitError(op.getLoc())
             << "the sparsifier cannot reduce into a sparse tensor that has "
                "entries; reduce into a tensor.empty, and add the two";
    rewriter.replaceAllUsesWith(element, appendInput(op, init));
  }
  makeEmpty(rewriter, *op.getDpsInitOperand(0));
  return success();
}

WalkResult normalize(RewriterBase &rewriter, Operation *op) {
  if (isa<NewOp, OutOp>(op))
    return emitError(op->getLoc())
           << "a tile has no files; make the tensor an argument or a result";
  if (!hasAnySparseOperand(op))
    return success();
  if (isa<PrintOp, bufferization::DeallocTensorOp>(op)) {
    rewriter.eraseOp(op);
    return success();
  }
  if (auto named = dyn_cast<linalg::LinalgOp>(op)) {
    rewriter.setInsertionPoint(op);
    if (FailureOr<linalg::GenericOp> generic =
            linalg::generalizeNamedOp(rewriter, named);
        succeeded(generic))
      op = *generic;
  }
  auto generic = dyn_cast<linalg::GenericOp>(op);
  return generic ? settleDestination(rewriter, generic) : success();
}

struct NormalizeSparseOpsPass final
    : impl::NormalizeSparseOpsPassBase<NormalizeSparseOpsPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    separateEmptyTensors(rewriter, getOperation());
    if (getOperation()
            ->walk([&](Operation *op) { return normalize(rewriter, op); })
            .wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
