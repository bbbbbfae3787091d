// The work of stencil ops.

#include "compiler/Analysis/WorkCounter.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt {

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
    elements.push_back(
        {.value = access,
         .array = grid,
         .position = DenseI64ArrayAttr::get(op.getContext(), position),
         .loops = loops,
         .isData = variance.isData(grid),
         .isNarrow = isNarrow(grid)});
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

void WorkCounter::visitCombine(stencil::CombineOp op) {
  for (OpResult result : op->getResults()) {
    const PointSet points = demands.take(result).getPoints();
    for (const Box &box : points.getBoxes())
      for (const stencil::CombineOp::Part &part : op.getParts(result, box))
        demands.need(part.operand->get(), {.read = PointSet(part.range)});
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

} // namespace hilt
