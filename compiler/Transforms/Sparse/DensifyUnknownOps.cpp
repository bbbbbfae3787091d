// densify-unknown-ops: lets an op that the sparsifier does not know work on
// dense copies.

#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Sparse/ShapeCasts.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensorType.h"
#include "mlir/Dialect/SparseTensor/Utils/Merger.h"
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

/// These give why the sparsifier would fail on `op`, or nothing.
StringRef findObstacle(linalg::GenericOp op) {
  // A body that asks which entries are there has no dense meaning.
  if (llvm::any_of(llvm::make_pointer_range(*op.getBody()),
                   llvm::IsaPred<BinaryOp, ReduceOp, SelectOp, UnaryOp>))
    return {};
  if (op.getNumDpsInits() != 1)
    return "it has several results";
  if (getsSemiring(op))
    return {};
  if (op.getNumReductionLoops() != 0 &&
      !isa_and_present<arith::AddFOp, arith::AddIOp, arith::OrIOp,
                       arith::SubFOp, arith::SubIOp, arith::XOrIOp,
                       complex::AddOp, complex::SubOp>(
          op.getBody()->getTerminator()->getOperand(0).getDefiningOp()))
    return "the missing entries take part in its reduction";
  for (OpOperand &operand : op->getOpOperands())
    if (const AffineMap map = op.getMatchingIndexingMap(&operand);
        getSparseTensorEncoding(operand.get().getType()) &&
        llvm::all_of(map.getResults(), llvm::IsaPred<AffineDimExpr>) &&
        !map.isProjectedPermutation())
      return "one loop indexes two of their dimensions";
  if (!Merger(op->getNumOperands(), op.getNumLoops(), /*maxLvlRank=*/0)
           .buildTensorExpFromLinalg(op))
    return "the sparsifier cannot tell what its body gives for a missing entry";
  return {};
}

StringRef findObstacle(Operation *op) {
  if (isa<func::FuncDialect, scf::SCFDialect, SparseTensorDialect>(
          op->getDialect()) ||
      isa<bufferization::AllocTensorOp, tensor::CollapseShapeOp, tensor::DimOp,
          tensor::EmptyOp, tensor::ExpandShapeOp, tensor::InsertOp,
          tensor::ReshapeOp>(op))
    return {};
  return TypeSwitch<Operation *, StringRef>(op)
      .Case([](linalg::GenericOp op) { return findObstacle(op); })
      .Case([](tensor::ExtractSliceOp op) -> StringRef {
        if (hasAnySparseOperand(op) && op.getDroppedDims().none())
          return {};
        return "the sparsifier has no slices of a lower rank";
      })
      .Default(StringRef("the sparsifier has no such op"));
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
