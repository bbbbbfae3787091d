#include "compiler/Transforms/Sparse/Bodies.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/SparseTensor/Utils/Merger.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

bool hasSemiring(linalg::GenericOp op) {
  return llvm::any_of(llvm::make_pointer_range(*op.getBody()),
                      llvm::IsaPred<BinaryOp, ReduceOp, SelectOp, UnaryOp>);
}

bool hasKnownBody(linalg::GenericOp op) {
  Merger merger(op->getNumOperands(), op.getNumLoops(), /*maxLvlRank=*/0);
  return merger.buildTensorExpFromLinalg(op).has_value();
}

bool keepsPattern(linalg::GenericOp op) {
  Merger merger(op->getNumOperands(), op.getNumLoops(), /*maxLvlRank=*/0);
  const std::optional<ExprId> body = merger.buildTensorExpFromLinalg(op);
  return body && merger.isSingleCondition(merger.getOutTensorID(), *body);
}

bool onlyAccumulates(linalg::GenericOp op) {
  Value sum = op.getRegionOutputArgs().front();
  for (; sum.hasOneUse(); sum = sum.user_begin()->getResult(0)) {
    OpOperand &use = *sum.use_begin();
    Operation *step = use.getOwner();
    if (isa<linalg::YieldOp>(step))
      return isa<OpResult>(sum);
    if (isa<arith::SubFOp, arith::SubIOp, complex::SubOp>(step)
            ? use.getOperandNumber() != 0
            : !isa<arith::AddFOp, arith::AddIOp, arith::OrIOp, arith::XOrIOp,
                   complex::AddOp>(step))
      return false;
  }
  return false;
}

bool visitsOnlyEntries(linalg::GenericOp op) {
  // One loop, along which every sparse input is compressed, stands for all.
  Merger merger(op->getNumOperands(), op.getNumLoops(), /*maxLvlRank=*/1);
  const std::optional<ExprId> body = merger.buildTensorExpFromLinalg(op);
  if (!body)
    return false;
  for (OpOperand *input : op.getDpsInputOperands())
    if (getSparseTensorEncoding(input->get().getType()))
      merger.setLevelAndType(input->getOperandNumber(), /*i=*/0, /*lvl=*/0,
                             LevelFormat::Compressed);
  return llvm::all_of(
      merger.set(merger.optimizeSet(merger.buildLattices(*body, /*i=*/0))),
      [&](LatPointId point) {
        return merger.hasAnySparse(merger.lat(point).bits);
      });
}

bool joinsBroadcast(linalg::GenericOp op) {
  Merger merger(op->getNumOperands(), op.getNumLoops(), /*maxLvlRank=*/0);
  const std::optional<ExprId> body = merger.buildTensorExpFromLinalg(op);
  if (!body)
    return false;
  SmallVector<AffineMap> sparseMaps;
  for (OpOperand &operand : op->getOpOperands())
    if (getSparseTensorEncoding(operand.get().getType()) &&
        op.payloadUsesValueFromOperand(&operand))
      sparseMaps.push_back(op.getMatchingIndexingMap(&operand));
  if (sparseMaps.empty())
    return false;
  const llvm::SmallBitVector denseLoops = getUnusedDimsBitVector(sparseMaps);

  // Each point of a lattice is a set of operands that may meet by themselves.
  auto lacksSparseLoop = [&](LatPointId point) {
    const llvm::BitVector &bits = merger.lat(point).bits;
    if (bits.count() == 1 && merger.isOutTensor(bits.find_first(), /*i=*/0))
      return false;
    llvm::SmallBitVector lacking = ~denseLoops;
    for (const TensorLoopId bit : bits.set_bits())
      if (merger.tensor(bit) != merger.getSynTensorID())
        lacking &= getUnusedDimsBitVector(
            op.getIndexingMapsArray()[merger.tensor(bit)]);
    return lacking.any();
  };
  return llvm::any_of(merger.set(merger.buildLattices(*body, /*i=*/0)),
                      lacksSparseLoop);
}

} // namespace hilt
