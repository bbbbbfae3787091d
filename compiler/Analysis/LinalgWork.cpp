// The work of linalg ops, dense and sparse.

#include "compiler/Analysis/Footprint.h"
#include "compiler/Analysis/WorkCounter.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt {

static LoopMask getReductions(linalg::LinalgOp op) {
  LoopMask reductions = 0;
  for (auto [loop, kind] : llvm::enumerate(op.getIteratorTypesArray()))
    if (kind == utils::IteratorType::reduction)
      reductions |= LoopMask{1} << loop;
  return reductions;
}

/// The loops along which the elements of `operand` can differ.
static LoopMask getVaryingLoops(linalg::LinalgOp op, OpOperand &operand) {
  SplatElementsAttr splat;
  if (operand.get().getDefiningOp<linalg::FillOp>() ||
      matchPattern(operand.get(), m_Constant(&splat)))
    return 0;
  auto broadcast = operand.get().getDefiningOp<linalg::BroadcastOp>();
  LoopMask loops = 0;
  for (auto [axis, index] :
       llvm::enumerate(op.getMatchingIndexingMap(&operand).getResults()))
    if (!broadcast || !llvm::is_contained(broadcast.getDimensions(), axis))
      for (unsigned loop = 0; loop < op.getNumLoops(); ++loop)
        if (index.isFunctionOfDim(loop))
          loops |= LoopMask{1} << loop;
  return loops;
}

const BodyCost &WorkCounter::getCost(linalg::LinalgOp op, OpOperand *yield) {
  auto [cost, isNew] = costs.try_emplace(yield);
  if (!isNew)
    return cost->second;
  const LoopMask reductions = getReductions(op);
  SmallVector<Element> elements;
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs()) {
    Value value = op.getMatchingBlockArgument(operand);
    Value array = operand->get();
    auto position = AffineMapAttr::get(op.getMatchingIndexingMap(operand));
    // An accumulator is unlike any other value, whatever it starts from.
    if (reductions != 0 && op.isDpsInit(operand))
      elements.push_back({.value = value,
                          .array = value,
                          .position = position,
                          .isNarrow = isNarrow(array)});
    else if (isa<ShapedType>(array.getType()))
      elements.push_back({.value = value,
                          .array = array,
                          .position = position,
                          .loops = getVaryingLoops(op, *operand),
                          .isData = variance.isData(array),
                          .isNarrow = isNarrow(array)});
  }
  return cost->second =
             bodies.count(*op.getBlock(), yield->get(), elements, reductions);
}

void WorkCounter::computeLinalgOutput(linalg::LinalgOp op, OpOperand &init,
                                      const Demand &demand) {
  const Box space = getIndexBox(op.getStaticLoopRanges());
  AffineMap outputMap = op.getMatchingIndexingMap(&init);
  const PointSet points = demand.getPoints().map(
      [&](const Box &box) { return getIterations(outputMap, box, space); });

  const BodyCost &cost = getCost(op, op.getMatchingYieldValue(&init));
  countOperations(op, cost, points, getReductions(op));

  auto getRead = [&](Value element) {
    OpOperand *operand = op.getMatchingOpOperand(cast<BlockArgument>(element));
    AffineMap map = op.getMatchingIndexingMap(operand);
    return std::pair(operand->get(), points.map([&](const Box &box) {
      return getFootprint(map, box);
    }));
  };
  for (auto [array, read] : llvm::map_range(cost.elements, getRead))
    demands.need(array, {.read = read});
  // No contraction with data folds, so its constant factor is stored in full.
  if (getReductions(op) != 0 && cost.constants.size() == 1 &&
      llvm::any_of(cost.operations,
                   std::mem_fn(&BodyCost::Operation::isMultiplyAdd))) {
    const auto [array, read] = getRead(cost.constants.front());
    weights.need(array, read.getSize());
  }
  // A constant result could be part of the program.
  if (isBuffer(init.get().getType()) ||
      variance.isData(op.getTiedOpResult(&init)))
    countWrite(init.get(), demand.kept);
}

static bool canFollow(linalg::LinalgOp op) {
  auto isWrittenOnce = [&](OpOperand &init) {
    return op.getMatchingIndexingMap(&init).isProjectedPermutation();
  };
  return !op.hasDynamicShape() &&
         op.getNumLoops() < std::numeric_limits<LoopMask>::digits - 1 &&
         !getIndexBox(op.getStaticLoopRanges()).isEmpty() &&
         llvm::all_of(op.getDpsInitsMutable(), isWrittenOnce);
}

void WorkCounter::visitSparse(linalg::LinalgOp op) {
  if (op->getNumResults() != 1)
    return;
  OpOperand *init = op.getDpsInitOperand(0);
  const Box whole = getIndexBox(op.getShape(init));
  const Demand demand = demands.take(op->getResult(0)).intersect(whole);
  const bool isDense = !sparse_tensor::hasAnySparseResult(op);
  if (isDense && variance.isData(op->getResult(0)))
    countWrite(init->get(), demand.kept);
  const std::optional<SparseSpace> space = SparseSpace::of(op);
  // A semiring may ignore any operand.
  auto hasRegions = [](Operation &inner) { return inner.getNumRegions() != 0; };
  if (!space || demand.getPoints().getSize() != PointSet(whole).getSize() ||
      llvm::any_of(*op.getBlock(), hasRegions))
    return;

  const BodyCost &cost = getCost(op, op.getMatchingYieldValue(init));
  if (!variance.isHoistable(op))
    addOperations(
        work, cost, getReductions(op),
        [&](LoopMask loops) { return space->countAlong(loops); },
        [&](LoopMask loops) { return space->countDenseAlong(loops); });
  countSparseReads(op, *space, cost, demand);
}

/// Which elements of a dense input it needs is unknown, but not how many.
void WorkCounter::countSparseReads(linalg::LinalgOp op,
                                   const SparseSpace &space,
                                   const BodyCost &cost, const Demand &demand) {
  OpOperand *init = op.getDpsInitOperand(0);
  // The loops along which an entry's place matters.
  LoopMask indexed =
      sparse_tensor::hasAnySparseResult(op) ? 0 : ~getReductions(op);
  uint64_t valueBytes = 0;
  for (Value element : cost.elements) {
    OpOperand *operand = op.getMatchingOpOperand(cast<BlockArgument>(element));
    const LoopMask loops = getVaryingLoops(op, *operand);
    const uint64_t bytes = llvm::SaturatingMultiply(
        space.countAlong(loops), getElementBytes(operand->get()));
    if (operand == space.getOperand()) {
      valueBytes = bytes;
    } else if (operand == init) {
      demands.need(init->get(), {.read = demand.getPoints()});
    } else {
      indexed |= loops;
      sparseReads[operand->get()] =
          std::max(sparseReads[operand->get()], bytes);
    }
  }
  uint64_t &read = sparseReads[space.getOperand()->get()];
  read = std::max(
      read, valueBytes == 0 ? 0 : valueBytes + space.countIndexBytes(indexed));
}

void WorkCounter::visitLinalg(linalg::LinalgOp op) {
  if (!canFollow(op))
    return demands.forgetWrites(op);
  if (sparse_tensor::hasAnySparseOperand(op))
    return visitSparse(op);
  for (Operation &inner : *op.getBlock())
    demands.forgetWrites(&inner);

  SmallVector<Demand> outputs;
  for (OpOperand &init : op.getDpsInitsMutable()) {
    const Box whole = getIndexBox(op.getShape(&init));
    outputs.push_back(
        isBuffer(init.get().getType())
            ? demands.overwrite(init.get(), whole)
            : demands.take(op.getTiedOpResult(&init)).intersect(whole));
  }
  for (auto [init, demand] :
       llvm::zip_equal(op.getDpsInitsMutable(), outputs)) {
    if (isa<linalg::CopyOp>(op) && op.getBlock()->without_terminator().empty())
      visitCopy(op->getOperand(0), init.get(), demand);
    else if (!demand.isEmpty())
      computeLinalgOutput(op, init, demand);
  }
}

} // namespace hilt
