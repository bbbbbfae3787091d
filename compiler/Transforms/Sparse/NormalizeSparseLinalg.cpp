// normalize-sparse-linalg: respells the generic ops that the sparsifier
// refuses, lowers wrongly, or would let change a value that lives on.

#include "compiler/Transforms/ArrayBuilder.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Sparse/Bodies.h"
#include "compiler/Transforms/Sparse/Conversions.h"
#include "compiler/Transforms/Sparse/EmptyTensors.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensorType.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::sparse_tensor;
using bufferization::AllocTensorOp;

namespace hilt {

#define GEN_PASS_DEF_NORMALIZESPARSELINALGPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// The sparsifier either inserts into an empty destination, or updates the
/// values that are there. It leaves the skipped elements of a dense destination
/// as they are if the body reads it, and else clears them.
LogicalResult settleDestination(RewriterBase &rewriter, linalg::GenericOp op) {
  const Indexed init = Indexed::get(op, op.getDpsInitOperand(0));
  const BlockArgument element = op.getRegionOutputArgs().front();
  if (!hasAnySparseResult(op)) {
    if (!element.use_empty() && op.getNumReductionLoops() == 0 &&
        !hasSemiring(op) && !onlyAccumulates(op))
      rewriter.replaceAllUsesWith(element, appendInput(op, init));
    return success();
  }
  if (hasNoEntries(init.value))
    return success();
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

/// Upstream takes a dimension of just one block for one without blocks, unless
/// its size is open.
void hideSingleBlocks(RewriterBase &rewriter, linalg::GenericOp op) {
  for (OpOperand &operand : op->getOpOperands()) {
    const std::optional<SparseTensorType> type =
        tryGetSparseTensorType(operand.get());
    if (!type || !type->hasEncoding() || type->isPermutation() ||
        !llvm::is_contained(type->getLvlShape(), 1))
      continue;
    const RankedTensorType known = type->getRankedTensorType();
    const RankedTensorType open = known.clone(
        SmallVector<int64_t>(known.getRank(), ShapedType::kDynamic));
    rewriter.setInsertionPoint(op);
    if (!hasNoEntries(operand.get())) {
      operand.set(createShapeCast(rewriter, open, operand.get()));
    } else {
      const SmallVector<Value> sizes = getValueOrCreateConstantIndexOp(
          rewriter, op.getLoc(),
          tensor::getMixedSizes(rewriter, op.getLoc(), operand.get()));
      operand.set(AllocTensorOp::create(rewriter, op.getLoc(), open, sizes));
    }
    if (!op.isDpsInit(&operand))
      continue;
    OpResult result = op.getTiedOpResult(&operand);
    result.setType(open);
    rewriter.setInsertionPointAfter(op);
    Value cast = createShapeCast(rewriter, known, result);
    rewriter.replaceAllUsesExcept(result, cast, cast.getDefiningOp());
  }
}

/// Upstream frees the workspace of a reduction behind the outermost loop or
/// branch, which it takes for its own. In a function, that is so.
void outlineIfNested(RewriterBase &rewriter, linalg::GenericOp op) {
  Operation *empty = op.getDpsInits().front().getDefiningOp();
  if (isa<func::FuncOp>(op->getParentOp()) || !hasAnySparseResult(op) ||
      op.getNumReductionLoops() == 0 || !hasNoEntries(op.getDpsInits().front()))
    return;
  rewriter.setInsertionPoint(op);
  auto wrapper =
      scf::ExecuteRegionOp::create(rewriter, op.getLoc(), op.getResultTypes());
  rewriter.replaceAllOpUsesWith(op, wrapper);
  rewriter.createBlock(&wrapper.getRegion());
  op->moveBefore(scf::YieldOp::create(rewriter, op.getLoc(), op.getResults()));
  empty->moveBefore(op);

  SymbolTable symbols(op->getParentOfType<ModuleOp>());
  func::CallOp call;
  func::FuncOp function = *outlineSingleBlockRegion(
      rewriter, op.getLoc(), wrapper.getRegion(), "hilt_reduction", &call);
  function.setPrivate();
  call.setCallee(symbols.insert(function));
  call->moveBefore(wrapper);
  rewriter.replaceOp(wrapper, call);
}

/// Upstream would forget the source of a copy whose levels are not simply its
/// dimensions.
void copyLevels(RewriterBase &rewriter, AllocTensorOp op) {
  const SparseTensorType type = getSparseTensorType(op);
  if (!op.getCopy() || type.isIdentity())
    return;
  rewriter.setInsertionPoint(op);
  auto levels = ReinterpretMapOp::create(rewriter, op.getLoc(),
                                         type.getEncoding().withoutDimToLvl(),
                                         op.getCopy());
  Value copy = AllocTensorOp::create(rewriter, op.getLoc(), levels.getType(),
                                     ValueRange(), /*copy=*/levels);
  rewriter.replaceOpWithNewOp<ReinterpretMapOp>(op, op.getType(), copy);
}

struct NormalizeSparseLinalgPass final
    : impl::NormalizeSparseLinalgPassBase<NormalizeSparseLinalgPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    SmallVector<linalg::GenericOp> ops;
    getOperation().walk([&](linalg::GenericOp op) {
      if (hasAnySparseOperand(op) && op.getNumDpsInits() == 1)
        ops.push_back(op);
    });
    for (const linalg::GenericOp op : ops) {
      if (failed(settleDestination(rewriter, op)))
        return signalPassFailure();
      hideSingleBlocks(rewriter, op);
      outlineIfNested(rewriter, op);
    }
    getOperation().walk([&](AllocTensorOp op) { copyLevels(rewriter, op); });
  }
};

} // namespace
} // namespace hilt
