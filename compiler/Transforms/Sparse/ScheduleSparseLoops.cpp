// schedule-sparse-loops: lets upstream split and reorder the loops of generic
// ops, and keeps the meaning of each linalg.index, which upstream does not.

#include "compiler/Transforms/ArrayBuilder.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/SparseTensor/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_SCHEDULESPARSELOOPSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Marks a tensor, never stored, of which each element is its own index.
constexpr StringLiteral CounterAttrName = "hilt.counter";

/// Upstream does rewrite the indexing map of an input.
void addCounter(linalg::IndexOp index) {
  auto op = index->getParentOfType<linalg::GenericOp>();
  if (!op || !sparse_tensor::hasAnySparseOperand(op))
    return;
  OpBuilder builder(op);
  auto counter = UnrealizedConversionCastOp::create(
      builder, index.getLoc(),
      RankedTensorType::get({ShapedType::kDynamic}, builder.getIndexType()),
      ValueRange());
  counter->setAttr(CounterAttrName, builder.getUnitAttr());
  const AffineMap map =
      AffineMap::get(op.getNumLoops(), /*symbolCount=*/0,
                     builder.getAffineDimExpr(index.getDim()));
  index.replaceAllUsesWith(appendInput(op, {counter.getResult(0), map}));
  index.erase();
}

/// The sparsifier finds a linalg.index from within a semiring, but no other op
/// of the body. So each user gets arithmetic of its own.
void removeCounter(OpOperand &input) {
  auto op = cast<linalg::GenericOp>(input.getOwner());
  const unsigned number = input.getOperandNumber();
  auto builder = ImplicitLocOpBuilder::atBlockBegin(op.getLoc(), op.getBody());
  SmallVector<Value> loops;
  for (const unsigned loop : llvm::seq(op.getNumLoops()))
    loops.push_back(linalg::IndexOp::create(builder, loop));
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (OpOperand &use : llvm::make_early_inc_range(
           op.getMatchingBlockArgument(&input).getUses())) {
    builder.setInsertionPoint(use.getOwner());
    use.set(affine::expandAffineExpr(builder, op.getLoc(),
                                     maps[number].getResult(0), loops,
                                     /*symbolValues=*/{}));
  }
  for (Value loop : loops)
    if (loop.use_empty())
      loop.getDefiningOp()->erase();
  maps.erase(maps.begin() + number);
  op.setIndexingMapsAttr(builder.getAffineMapArrayAttr(maps));
  op.getBody()->eraseArgument(number);
  op.getInputsMutable().erase(number);
}

struct ScheduleSparseLoopsPass final
    : impl::ScheduleSparseLoopsPassBase<ScheduleSparseLoopsPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module.walk(addCounter);
    OpPassManager scheduler(ModuleOp::getOperationName());
    scheduler.addPass(createSparseReinterpretMapPass());
    if (failed(runPipeline(scheduler, module)))
      return signalPassFailure();
    module.walk([](UnrealizedConversionCastOp counter) {
      if (!counter->hasAttr(CounterAttrName))
        return;
      while (!counter->use_empty())
        removeCounter(*counter->use_begin());
      counter.erase();
    });
  }
};

} // namespace
} // namespace hilt
