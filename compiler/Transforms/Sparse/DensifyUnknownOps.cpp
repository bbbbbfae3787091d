// densify-unknown-ops: lets an op that the sparsifier does not know work on
// dense copies.

#include "compiler/Dialect/Utils/Shapes.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Sparse/Bodies.h"
#include "compiler/Transforms/Sparse/Conversions.h"
#include "compiler/Transforms/SparseTypes.h"

#include "mlir/Analysis/FlatLinearValueConstraints.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensorType.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

#define GEN_PASS_DEF_DENSIFYUNKNOWNOPSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Whether upstream rewrites the body to one that asks which entries are there.
bool getsSemiring(linalg::GenericOp op) {
  Operation *step = &op.getBody()->front();
  if (!llvm::hasNItems(*op.getBody(), 2) ||
      !llvm::all_of(step->getOperands(), llvm::IsaPred<BlockArgument>))
    return false;
  if (isa<arith::SelectOp>(step))
    return op.getNumDpsInputs() == 3 && op.getNumReductionLoops() == 0;
  return op.getNumDpsInputs() == 1 && op.getNumParallelLoops() == 0 &&
         op.getRank(op.getDpsInitOperand(0)) == 0 &&
         isa<arith::AndIOp, arith::MaximumFOp, arith::MaxSIOp, arith::MaxUIOp,
             arith::MinimumFOp, arith::MinSIOp, arith::MinUIOp, arith::MulFOp,
             arith::MulIOp>(step);
}

/// Whether each subscript is a loop, or a sum of multiples of loops as in a
/// convolution, and no loop comes twice. A dense level may also take a
/// constant.
bool hasPlainSubscripts(AffineMap map, const SparseTensorType &type) {
  llvm::SmallBitVector used(map.getNumDims());
  for (auto [dimension, subscript] : llvm::enumerate(map.getResults())) {
    SmallVector<int64_t> factors;
    if (!subscript.isPureAffine() ||
        failed(
            getFlattenedAffineExpr(subscript, map.getNumDims(), 0, &factors)) ||
        factors.size() != map.getNumDims() + 1)
      return false;
    if (isa<AffineConstantExpr>(subscript) && type.isIdentity() &&
        type.isDenseLvl(dimension))
      continue;
    const int64_t offset = factors.pop_back_val();
    for (auto [loop, factor] : llvm::enumerate(factors)) {
      if (factor < 0 || (factor != 0 && used.test(loop)))
        return false;
      used[loop] = used[loop] || factor != 0;
    }
    const bool isWindow = offset == 0 && type.isPermutation() &&
                          std::ssize(factors) - llvm::count(factors, 0) > 1;
    if (!isa<AffineDimExpr>(subscript) && !isWindow)
      return false;
  }
  return true;
}

/// The sparsifier takes any comparison of two missing entries to be false.
bool holdsForMissingEntries(Operation &step) {
  auto mayBeMissing = [&](Value value) {
    auto op = cast<linalg::GenericOp>(step.getParentOp());
    if (value.getParentBlock() != op.getBody() ||
        matchPattern(value, m_Constant()))
      return false;
    auto element = dyn_cast<BlockArgument>(value);
    return !element || getSparseTensorEncoding(
                           op.getMatchingOpOperand(element)->get().getType());
  };
  return TypeSwitch<Operation *, bool>(&step)
             .Case([](arith::CmpFOp op) {
               return arith::applyCmpPredicate(op.getPredicate(), APFloat(0.0),
                                               APFloat(0.0));
             })
             .Case([](arith::CmpIOp op) {
               return arith::applyCmpPredicate(op.getPredicate(), APInt(),
                                               APInt());
             })
             .Default(false) &&
         llvm::all_of(step.getOperands(), mayBeMissing);
}

/// These give why the sparsifier would fail on `op`, or nothing.
StringRef findObstacle(linalg::GenericOp op) {
  if (hasSemiring(op))
    return {};
  if (op.getNumDpsInits() != 1)
    return "it has several results";
  // By the loop; 0 without blocks.
  llvm::SmallDenseMap<AffineExpr, unsigned> blocks;
  bool hasBlocks = false;
  for (OpOperand &operand : op->getOpOperands()) {
    if (!getSparseTensorEncoding(operand.get().getType()))
      continue;
    const SparseTensorType type = getSparseTensorType(operand.get());
    const AffineMap map = op.getMatchingIndexingMap(&operand);
    if (!hasPlainSubscripts(map, type))
      return "the sparsifier cannot follow their subscripts";
    hasBlocks |= !type.isPermutation();
    for (auto [loop, size] :
         llvm::zip_equal(map.getResults(), getBlockSizes(type)))
      if (blocks.try_emplace(loop, size).first->second != size)
        return "their blocks differ";
  }
  if (!hasBlocks && getsSemiring(op))
    return {};
  if (op.getNumReductionLoops() != 0 &&
      !(onlyAccumulates(op) && visitsOnlyEntries(op)))
    return "its reduction is no sum over their entries";
  if (!hasKnownBody(op) || llvm::any_of(*op.getBody(), holdsForMissingEntries))
    return "the sparsifier cannot tell what its body gives for a missing entry";
  const bool rewritesDenseResult =
      !hasAnySparseResult(op) &&
      op.payloadUsesValueFromOperand(op.getDpsInitOperand(0)) &&
      !onlyAccumulates(op);
  if (hasBlocks && op.getNumDpsInputs() != 0 &&
      (rewritesDenseResult || !visitsOnlyEntries(op)))
    return "the sparsifier cannot visit the missing blocks";
  // With a second operand, upstream may not set up the loop over such a term.
  if (llvm::count_if(op.getBody()->getArguments(),
                     std::not_fn(&Value::use_empty)) > 1 &&
      joinsBroadcast(op))
    return "the sparsifier cannot fill their gaps with a broadcast";
  return {};
}

StringRef findObstacle(Operation *op) {
  if (isa<func::FuncDialect, scf::SCFDialect, SparseTensorDialect>(
          op->getDialect()) ||
      isa<bufferization::AllocTensorOp, tensor::CollapseShapeOp, tensor::DimOp,
          tensor::EmptyOp, tensor::InsertOp, tensor::ReshapeOp>(op))
    return {};
  return TypeSwitch<Operation *, StringRef>(op)
      .Case([](linalg::GenericOp op) { return findObstacle(op); })
      .Case([](tensor::ExpandShapeOp op) -> StringRef {
        if (splitsIntoOpenSizes(op.getResultType(),
                                op.getReassociationIndices()))
          return "the sparsifier cannot split a size into several open ones";
        return {};
      })
      .Case([](tensor::ExtractSliceOp op) -> StringRef {
        if (hasAnySparseOperand(op) && op.getDroppedDims().none())
          return {};
        return "the sparsifier has no slices of a lower rank";
      })
      .Default(StringRef("the sparsifier has no such op"));
}

/// Whether `op` computes a sparse result from dense values. The sparsifier
/// crashes on most steps that it does not know in such a body.
bool computesFromDenseValues(Operation *op) {
  auto generic = dyn_cast<linalg::GenericOp>(op);
  auto isSparseAndRead = [&](OpOperand &operand) {
    return getSparseTensorEncoding(operand.get().getType()) &&
           generic.payloadUsesValueFromOperand(&operand);
  };
  return generic && hasAnySparseResult(op) && !hasSemiring(generic) &&
         !llvm::hasSingleElement(*generic.getBody()) &&
         llvm::none_of(op->getOpOperands(), isSparseAndRead);
}

void densify(RewriterBase &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  for (OpOperand &operand : op->getOpOperands())
    if (getSparseTensorEncoding(operand.get().getType()))
      operand.set(
          createConversion(rewriter, operand.get(),
                           getRankedTensorType(operand.get()).dropEncoding()));
  rewriter.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    if (!getSparseTensorEncoding(result.getType()))
      continue;
    RankedTensorType type = getRankedTensorType(result);
    result.setType(type.dropEncoding());
    auto sparse = ConvertOp::create(rewriter, op->getLoc(), type, result);
    rewriter.replaceAllUsesExcept(result, sparse, sparse);
  }
}

struct DensifyUnknownOpsPass final
    : impl::DensifyUnknownOpsPassBase<DensifyUnknownOpsPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation()->walk([&](Operation *op) {
      if (computesFromDenseValues(op))
        return densify(rewriter, op);
      const StringRef obstacle =
          hasAnySparseOperandOrResult(op) ? findObstacle(op) : StringRef();
      if (obstacle.empty())
        return;
      emitRemark(op->getLoc())
          << op->getName().getStringRef()
          << " works on dense copies of its sparse tensors: " << obstacle;
      densify(rewriter, op);
    });
  }
};

} // namespace
} // namespace hilt
