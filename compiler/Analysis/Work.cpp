#include "compiler/Analysis/Work.h"

#include "compiler/Analysis/WorkCounter.h"
#include "compiler/Transforms/Entry.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using llvm::SaturatingAdd;
using llvm::SaturatingMultiplyAdd;

namespace hilt {

/// After so many ops the walk stops, which bounds its time in nested loops.
constexpr unsigned MaxVisits = 20000;
/// A loop whose demands do not repeat within so many iterations is given up.
constexpr size_t MaxIterations = 64;

uint64_t WorkCounter::getElementBytes(Value array) {
  Type element = getElementType(array.getType());
  if (element.isIndex())
    return sizeof(int32_t);
  return element.isIntOrFloat()
             ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8)
             : 0;
}

bool WorkCounter::isNarrow(Value array) {
  Type element = getElementType(array.getType());
  return element.isInteger() &&
         (element.getIntOrFloatBitWidth() <= 8 || !isa<BlockArgument>(array));
}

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

void WorkCounter::addOperations(Work &total, const BodyCost &cost,
                                LoopMask reductions, PointCounter countPoints,
                                PointCounter countResults) {
  for (const BodyCost::Operation &operation : cost.operations) {
    uint64_t count = countPoints(operation.loops);
    // Folding n values takes only n - 1 steps.
    if ((operation.loops & reductions) != 0 && !operation.isMultiplyAdd)
      count -= std::min(count, countResults(operation.loops & ~reductions));
    uint64_t &sum =
        operation.fitsCrossbar ? total.crossbarOperations : total.operations;
    sum = SaturatingAdd(sum, count);
  }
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
  addOperations(total, cost, reductions, getCount, getCount);
}

void WorkCounter::countWrite(Value array, const PointSet &points) {
  work.bytesWritten = SaturatingMultiplyAdd(
      points.getSize(), getElementBytes(array), work.bytesWritten);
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

void WorkCounter::visitCopy(memref::CopyOp op) {
  auto type = dyn_cast<MemRefType>(op.getSource().getType());
  if (!type || !type.hasStaticShape() ||
      !isa<MemRefType>(op.getTarget().getType()))
    return demands.forgetWrites(op);
  visitCopy(op.getSource(), op.getTarget(),
            demands.overwrite(op.getTarget(), getIndexBox(type.getShape())));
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
      .Case([&](stencil::CombineOp combine) { visitCombine(combine); })
      .Case([&](memref::CopyOp copy) { visitCopy(copy); })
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
