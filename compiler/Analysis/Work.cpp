#include "compiler/Analysis/Work.h"

#include "compiler/Analysis/BodyCost.h"
#include "compiler/Analysis/Demands.h"
#include "compiler/Analysis/Footprint.h"
#include "compiler/Analysis/SparseSpace.h"
#include "compiler/Analysis/Variance.h"
#include "compiler/Analysis/Weights.h"
#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Transforms/Entry.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using llvm::SaturatingAdd;
using llvm::SaturatingMultiplyAdd;

namespace hilt {
namespace {

/// After so many ops the walk stops, which bounds its time in nested loops.
constexpr unsigned MaxVisits = 20000;
/// A loop whose demands do not repeat within so many iterations is given up.
constexpr size_t MaxIterations = 64;

class WorkCounter {
public:
  explicit WorkCounter(func::FuncOp entry) : entry(entry), variance(entry) {}
  Work measure();

private:
  void visit(Block &block);
  void visit(Operation *op);
  void visitLoop(scf::ForOp loop);
  void visitIteration(scf::ForOp loop, uint64_t iteration);
  void visitLinalg(linalg::LinalgOp op);
  void visitSparse(linalg::LinalgOp op);
  void visitCopy(Value source, Value destination, const Demand &demand);
  void visitInsert(tensor::InsertSliceOp op);
  void visitApply(stencil::ApplyOp op);
  void visitStore(stencil::StoreOp op);

  void computeLinalgOutput(linalg::LinalgOp op, OpOperand &init,
                           const Demand &demand);
  void computeApplyOutput(stencil::ApplyOp op, unsigned index,
                          const PointSet &points);
  const BodyCost &getCost(linalg::LinalgOp op, OpOperand *yield);
  const BodyCost &getCost(stencil::ApplyOp op, unsigned index);
  void countOperations(Operation *op, const BodyCost &cost, PointSet points,
                       LoopMask reductions = 0);
  void countWrite(Value array, const PointSet &points);

  /// These two take stencil coordinates.
  void needGrid(Value grid, const Demand &demand);
  Demand overwriteField(Value field, const Box &range);

  func::FuncOp entry;
  Variance variance;
  Demands demands;
  BodyCounter bodies;
  Weights weights;
  /// By the operand of a body's terminator.
  std::map<OpOperand *, BodyCost> costs;
  DenseMap<const BodyCost *, PointSet> hoistedPoints;
  /// For an argument, the most bytes that one sparse op reads of it.
  DenseMap<Value, uint64_t> sparseReads;

  Work work;
  /// Apart, because it does not recur with the iterations of a loop.
  Work hoistedWork;
  unsigned visits = 0;
};

} // namespace

static uint64_t getElementBytes(Value array) {
  Type element = getElementType(array.getType());
  if (element.isIndex())
    return sizeof(int32_t);
  return element.isIntOrFloat()
             ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8)
             : 0;
}

//===----------------------------------------------------------------------===//
// Counting
//===----------------------------------------------------------------------===//

static uint64_t countAlong(const PointSet &points, LoopMask loops) {
  auto project = [&](const Box &box) {
    Point axes;
    for (unsigned axis = 0; axis < box.getRank(); ++axis)
      if ((loops >> axis & 1) != 0)
        axes.push_back(axis);
    return box.project(axes);
  };
  return points.map(project).getSize();
}

void WorkCounter::countOperations(Operation *op, const BodyCost &cost,
                                  PointSet points, LoopMask reductions) {
  const bool isHoistable = variance.isHoistable(op);
  if (isHoistable) {
    PointSet &done = hoistedPoints[&cost];
    for (const Box &box : done.getBoxes())
      points.remove(box);
    done.add(points);
  }

  Work &total = isHoistable ? hoistedWork : work;
  DenseMap<LoopMask, uint64_t> counts;
  auto getCount = [&](LoopMask loops) {
    auto [count, isNew] = counts.try_emplace(loops);
    return isNew ? count->second = countAlong(points, loops) : count->second;
  };
  for (const BodyCost::Operation &operation : cost.operations) {
    uint64_t count = getCount(operation.loops);
    // Folding n values takes only n - 1 steps.
    if ((operation.loops & reductions) != 0 && !operation.isMultiplyAdd)
      count -= std::min(count, getCount(operation.loops & ~reductions));
    uint64_t &sum =
        operation.fitsCrossbar ? total.crossbarOperations : total.operations;
    sum = SaturatingAdd(sum, count);
  }
}

void WorkCounter::countWrite(Value array, const PointSet &points) {
  work.bytesWritten = SaturatingMultiplyAdd(
      points.getSize(), getElementBytes(array), work.bytesWritten);
}

//===----------------------------------------------------------------------===//
// Linalg
//===----------------------------------------------------------------------===//

/// Integers that the kernel computes may be 8-bit values that were widened.
static bool isNarrow(Value array) {
  Type element = getElementType(array.getType());
  return element.isInteger() &&
         (element.getIntOrFloatBitWidth() <= 8 || !isa<BlockArgument>(array));
}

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
      elements.push_back({value, value, position, 0, true, isNarrow(array)});
    else if (isa<ShapedType>(array.getType()))
      elements.push_back({value, array, position, getVaryingLoops(op, *operand),
                          variance.isData(array), isNarrow(array)});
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

/// A copy costs nothing unless it lands in an argument: its users could read
/// the source.
void WorkCounter::visitCopy(Value source, Value destination,
                            const Demand &demand) {
  Value root = isBuffer(destination.getType())
                   ? demands.views.resolve(destination).root
                   : Value();
  if (!root || !isa<BlockArgument>(root))
    return demands.need(source, demand);
  countWrite(destination, demand.kept);
  demands.need(source, {.read = demand.getPoints()});
}

void WorkCounter::visitInsert(tensor::InsertSliceOp op) {
  const std::optional<Slice> slice = Slice::get(op, op.getSourceType());
  if (!slice || !op.getType().hasStaticShape())
    return;
  Demand outside =
      demands.take(op).intersect(getIndexBox(op.getType().getShape()));
  const Demand inside =
      outside.intersect(slice->place).map([&](const Box &box) {
        return slice->toPart(box);
      });
  outside.remove(slice->place);
  // What is computed can go straight to its place, but an argument must move.
  for (const auto &[array, demand] :
       {std::pair<Value, Demand>{op.getSource(), inside},
        {op.getDest(), outside}}) {
    const bool moves = llvm::is_contained(entry.getArguments(), array);
    if (moves)
      countWrite(array, demand.kept);
    demands.need(array, moves ? Demand{.read = demand.getPoints()} : demand);
  }
}

static bool canFollow(linalg::LinalgOp op) {
  auto isWrittenOnce = [&](OpOperand &init) {
    return op.getMatchingIndexingMap(&init).isProjectedPermutation();
  };
  return !op.hasDynamicShape() && op.getNumLoops() < 8 * sizeof(LoopMask) - 1 &&
         !getIndexBox(op.getStaticLoopRanges()).isEmpty() &&
         llvm::all_of(op.getDpsInitsMutable(), isWrittenOnce);
}

/// Which elements of a dense input it needs is unknown, but not how many.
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
  const LoopMask reductions = getReductions(op);
  for (const BodyCost::Operation &operation : cost.operations) {
    uint64_t count =
        variance.isHoistable(op) ? 0 : space->countAlong(operation.loops);
    if ((operation.loops & reductions) != 0 && !operation.isMultiplyAdd)
      count -= std::min(count,
                        space->countDenseAlong(operation.loops & ~reductions));
    uint64_t &sum =
        operation.fitsCrossbar ? work.crossbarOperations : work.operations;
    sum = SaturatingAdd(sum, count);
  }

  LoopMask indexed = isDense ? ~reductions : 0;
  uint64_t valueBytes = 0;
  for (Value element : cost.elements) {
    OpOperand *operand = op.getMatchingOpOperand(cast<BlockArgument>(element));
    const LoopMask loops = getVaryingLoops(op, *operand);
    const uint64_t bytes = llvm::SaturatingMultiply(
        space->countAlong(loops), getElementBytes(operand->get()));
    if (operand == space->getOperand()) {
      valueBytes = bytes;
    } else if (operand == init) {
      demands.need(init->get(), {.read = demand.getPoints()});
    } else {
      indexed |= loops;
      sparseReads[operand->get()] =
          std::max(sparseReads[operand->get()], bytes);
    }
  }
  uint64_t &read = sparseReads[space->getOperand()->get()];
  read = std::max(
      read, valueBytes == 0 ? 0 : valueBytes + space->countIndexBytes(indexed));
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

//===----------------------------------------------------------------------===//
// Stencils
//===----------------------------------------------------------------------===//

/// From stencil coordinates to the indices of a field's storage, and back.
static std::optional<Slice> getStorage(Value field) {
  std::optional<Box> bounds = stencil::getBounds(field);
  if (!bounds)
    return std::nullopt;
  return Slice::getShifted(bounds->lower, bounds->getShape());
}

void WorkCounter::needGrid(Value grid, const Demand &demand) {
  if (!isBuffer(grid.getType()))
    demands.need(grid, demand);
  else if (std::optional<Slice> storage = getStorage(grid))
    demands.need(
        grid, demand.map([&](const Box &box) { return storage->toPart(box); }));
}

Demand WorkCounter::overwriteField(Value field, const Box &range) {
  std::optional<Slice> storage = getStorage(field);
  if (!storage) {
    demands.forget(field);
    return {};
  }
  return demands.overwrite(field, storage->toPart(range))
      .map([&](const Box &box) { return storage->toWhole(box); });
}

/// The element that each point of output `index` gets; null if one may get
/// none.
static Value getElement(stencil::ApplyOp op, unsigned index) {
  Value element = op.getReturn().getTile(index).front();
  if (auto wrapper = element.getDefiningOp<stencil::StoreResultOp>())
    return wrapper.getValue();
  return isa<stencil::ResultType>(element.getType()) ? Value() : element;
}

/// Whether a temp has an element at every point.
static bool isComplete(Value temp) {
  auto result = dyn_cast<OpResult>(temp);
  return result &&
         TypeSwitch<Operation *, bool>(result.getOwner())
             .Case([](stencil::LoadOp) { return true; })
             .Case(
                 [](stencil::BufferOp op) { return isComplete(op.getTemp()); })
             .Case([&](stencil::ApplyOp op) {
               return getElement(op, result.getResultNumber()) != nullptr;
             })
             .Case([&](stencil::CombineOp op) {
               return llvm::all_of(op.getSides(result), [](OpOperand *side) {
                 return side && isComplete(side->get());
               });
             })
             .Default(false);
}

static Value getGrid(stencil::ApplyOp op, stencil::AccessOp access) {
  auto argument = dyn_cast<BlockArgument>(access.getGrid());
  return argument ? op.getArgs()[argument.getArgNumber()] : Value();
}

const BodyCost &WorkCounter::getCost(stencil::ApplyOp op, unsigned index) {
  auto [cost, isNew] = costs.try_emplace(&op.getReturn()->getOpOperand(index));
  if (!isNew)
    return cost->second;
  SmallVector<Element> elements;
  for (auto access : op.getBody()->getOps<stencil::AccessOp>()) {
    Value grid = getGrid(op, access);
    if (!grid)
      continue;
    Point position = access.getAxes();
    LoopMask loops = 0;
    for (int64_t axis : position)
      loops |= LoopMask{1} << axis;
    llvm::append_range(position, access.getOffset());
    elements.push_back({access, grid,
                        DenseI64ArrayAttr::get(op.getContext(), position),
                        loops, variance.isData(grid), isNarrow(grid)});
  }
  return cost->second = bodies.count(*op.getBody(), getElement(op, index),
                                     elements, /*reductions=*/0);
}

void WorkCounter::computeApplyOutput(stencil::ApplyOp op, unsigned index,
                                     const PointSet &points) {
  // The points of an unrolled tile may each compute something else.
  if (points.isEmpty() || op.getReturn().getUnroll())
    return;
  const BodyCost &cost = getCost(op, index);
  countOperations(op, cost, points);
  for (Value value : cost.elements) {
    auto access = value.getDefiningOp<stencil::AccessOp>();
    needGrid(getGrid(op, access), {.read = points.map([&](const Box &box) {
               return op.getFootprint(access, box);
             })});
  }
}

void WorkCounter::visitApply(stencil::ApplyOp op) {
  for (Operation &inner : *op.getBody())
    demands.forgetWrites(&inner);
  SmallVector<Demand> outputs;
  for (Value output : op.getOutputs())
    outputs.push_back(op.isBufferForm()
                          ? overwriteField(output, op.getBoundsAttr().getBox())
                          : demands.take(output));
  for (auto [index, output, demand] :
       llvm::enumerate(op.getOutputs(), outputs)) {
    if (getElement(op, index)) {
      countWrite(output, demand.kept);
      computeApplyOutput(op, index, demand.getPoints());
    }
  }
}

void WorkCounter::visitStore(stencil::StoreOp op) {
  const Demand demand = overwriteField(op.getField(), op.getBounds());
  if (!isComplete(op.getTemp()))
    return;
  // What was merely loaded may be in place already.
  if (op.getTemp().getDefiningOp<stencil::LoadOp>())
    return demands.need(op.getTemp(), demand);
  countWrite(op.getField(), demand.kept);
  demands.need(op.getTemp(), {.read = demand.getPoints()});
}

//===----------------------------------------------------------------------===//
// The walk
//===----------------------------------------------------------------------===//

/// Takes the demands on the loop's results to be those after `iteration`, and
/// leaves there those before it.
void WorkCounter::visitIteration(scf::ForOp loop, uint64_t iteration) {
  demands.views.enter(loop, iteration);
  for (auto [result, yielded] :
       llvm::zip_equal(loop.getResults(), loop.getYieldedValues()))
    demands.need(yielded, demands.take(result));
  visit(*loop.getBody());
  for (auto [result, argument] :
       llvm::zip_equal(loop.getResults(), loop.getRegionIterArgs()))
    demands.need(result, demands.take(argument));
  demands.views.leave(loop);
}

void WorkCounter::visitLoop(scf::ForOp loop) {
  std::optional<uint64_t> tripCount = getTripCount(loop);
  if (!tripCount)
    return demands.forgetWrites(loop);

  // Once the demands repeat, so does the work, and whole cycles can be skipped.
  const uint64_t period = ViewResolver::getPeriod(loop);
  std::vector<std::pair<Demands::State, Work>> history;
  for (uint64_t left = *tripCount; left > 0; visitIteration(loop, --left)) {
    for (uint64_t cycle = period; cycle <= history.size() && cycle < left;
         cycle += period) {
      const auto &[state, before] = history[history.size() - cycle];
      if (state != demands.getState())
        continue;
      const uint64_t skipped = (left - 1) / cycle;
      for (uint64_t Work::*count :
           {&Work::operations, &Work::crossbarOperations})
        work.*count = SaturatingMultiplyAdd(work.*count - before.*count,
                                            skipped, work.*count);
      left -= skipped * cycle;
      history.clear();
    }
    if (history.size() == MaxIterations || visits > MaxVisits)
      return demands.forgetAll();
    history.emplace_back(demands.getState(), work);
  }
  for (auto [result, init] :
       llvm::zip_equal(loop.getResults(), loop.getInitArgs()))
    demands.need(init, demands.take(result));
}

void WorkCounter::visit(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case([&](scf::ForOp loop) { visitLoop(loop); })
      .Case([&](linalg::LinalgOp structured) { visitLinalg(structured); })
      .Case([&](stencil::ApplyOp apply) { visitApply(apply); })
      .Case([&](stencil::StoreOp store) { visitStore(store); })
      .Case<stencil::LoadOp, stencil::BufferOp>([&](Operation *) {
        needGrid(op->getOperand(0), demands.take(op->getResult(0)));
      })
      .Case([&](stencil::CombineOp combine) {
        for (OpResult result : combine->getResults()) {
          const PointSet points = demands.take(result).getPoints();
          for (const Box &box : points.getBoxes())
            for (const stencil::CombineOp::Part &part :
                 combine.getParts(result, box))
              demands.need(part.operand->get(), {.read = PointSet(part.range)});
        }
      })
      .Case([&](memref::CopyOp copy) {
        auto type = dyn_cast<MemRefType>(copy.getSource().getType());
        if (!type || !type.hasStaticShape() ||
            !isa<MemRefType>(copy.getTarget().getType()))
          return demands.forgetWrites(op);
        visitCopy(
            copy.getSource(), copy.getTarget(),
            demands.overwrite(copy.getTarget(), getIndexBox(type.getShape())));
      })
      .Case([&](tensor::InsertSliceOp insert) { visitInsert(insert); })
      .Case<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
            tensor::ExtractSliceOp, tensor::ReshapeOp>(
          [&](Operation *) { demands.passThroughView(op); })
      .Default([&](Operation *) { demands.forgetWrites(op); });
  // No demand goes back beyond a definition.
  for (Value result : op->getResults())
    demands.take(result);
}

void WorkCounter::visit(Block &block) {
  for (Operation &op : llvm::reverse(block.without_terminator())) {
    ++visits;
    visit(&op);
  }
}

Work WorkCounter::measure() {
  if (!entry.getBody().hasOneBlock())
    return {};
  for (Value argument : entry.getArguments())
    if (isBuffer(argument.getType()))
      demands.keepWhole(argument);
  for (Value result : entry.front().getTerminator()->getOperands()) {
    // A reduction to one number often ends so.
    if (auto extract = result.getDefiningOp<tensor::ExtractOp>();
        extract && extract.getIndices().empty())
      result = extract.getTensor();
    demands.keepWhole(result);
  }

  visit(entry.front());

  for (Value argument : entry.getArguments()) {
    const uint64_t elements =
        sparse_tensor::getSparseTensorEncoding(argument.getType())
            ? 0
            : demands.take(argument).read.getSize();
    work.bytesRead = SaturatingAdd(
        work.bytesRead,
        std::max(llvm::SaturatingMultiply(elements, getElementBytes(argument)),
                 sparseReads.lookup(argument)));
  }
  work.bytesRead = SaturatingAdd(work.bytesRead, weights.getBytes());
  work.operations = SaturatingAdd(work.operations, hoistedWork.operations);
  work.crossbarOperations =
      SaturatingAdd(work.crossbarOperations, hoistedWork.crossbarOperations);
  return work;
}

Work measureWork(func::FuncOp entry) { return WorkCounter(entry).measure(); }

} // namespace hilt
