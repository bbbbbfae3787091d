#include "compiler/Dialect/Stencil/Transforms/Needs.h"

using namespace mlir;

namespace hilt::stencil {

/// Temps have no storage, so they cannot pass through control flow or calls.
static LogicalResult checkCanBeStored(Operation *op) {
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  for (Type type : types) {
    auto grid = dyn_cast<GridType>(type);
    if (grid && !BaseMemRefType::isValidElementType(grid.getElementType()))
      return op->emitOpError()
             << "has elements of type " << grid.getElementType()
             << ", which cannot be kept in memory";
    if (isa<TempType>(type) && !isa<AccessOp, ApplyOp, BufferOp, CombineOp,
                                    DynAccessOp, LoadOp, StoreOp>(op))
      return op->emitOpError("cannot pass a temp; store it and pass the field");
  }
  if (isa<ApplyOp, BufferOp, CombineOp, StoreOp>(op))
    for (Value operand : op->getOperands())
      if (isa<TempType>(operand.getType()) && isa<BlockArgument>(operand))
        return op->emitOpError("expected a temp that comes from a stencil "
                               "operation, got an argument");
  return success();
}

FailureOr<Needs> Needs::compute(Operation *root, DeclaredBounds declared) {
  Needs needs(declared);
  WalkResult walk = root->walk([&](Operation *op) -> WalkResult {
    if (isa<ApplyOp, BufferOp, CombineOp, StoreOp>(op))
      needs.worklist.insert(op);
    return success(succeeded(checkCanBeStored(op)) &&
                   succeeded(needs.seed(op)));
  });
  if (walk.wasInterrupted())
    return failure();
  // From the back, most operations come after all of their users.
  while (!needs.worklist.empty())
    if (failed(needs.propagate(needs.worklist.pop_back_val())))
      return failure();
  return needs;
}

std::optional<Box> Needs::lookup(Value temp) const {
  if (auto apply = temp.getDefiningOp<ApplyOp>())
    temp = apply.getResult(0);
  auto it = ranges.find(temp);
  return it == ranges.end() ? std::nullopt : std::optional(it->second);
}

LogicalResult Needs::require(Value temp, const Box &range, Operation *reader) {
  std::optional<Box> old = lookup(temp);
  if (old ? old->contains(range) : range.isEmpty())
    return success();

  Operation *producer = temp.getDefiningOp();
  if (auto load = dyn_cast<LoadOp>(producer)) {
    Box bounds = *getBounds(load.getField());
    if (!bounds.contains(range)) {
      InFlightDiagnostic error = reader->emitOpError()
                                 << "reads " << range.str()
                                 << ", which is outside the field's bounds "
                                 << bounds.str();
      error.attachNote(load.getLoc()) << "the field is loaded here";
      return error;
    }
  }
  Box hull = old ? old->hull(range) : range;
  if (failed(BoundsAttr::verify([&] { return reader->emitOpError(); },
                                hull.lower, hull.upper)))
    return failure();
  ranges[isa<ApplyOp>(producer) ? producer->getResult(0) : temp] = hull;
  worklist.insert(producer);
  return success();
}

LogicalResult Needs::seed(Operation *op) {
  auto apply = dyn_cast<ApplyOp>(op);
  // The tiles of an unrolled apply start at its lower corner, which must stay.
  if (declared == DeclaredBounds::Shrink &&
      !(apply && apply.getReturn().getUnroll()))
    return success();
  for (Value result : op->getResults()) {
    if (!isa<TempType>(result.getType()))
      continue;
    for (const std::optional<Box> &bounds :
         {getBounds(result), apply ? apply.getBounds() : std::nullopt})
      if (bounds && failed(require(result, *bounds, op)))
        return failure();
  }
  return success();
}

LogicalResult Needs::propagate(Operation *op) {
  if (auto apply = dyn_cast<ApplyOp>(op))
    return propagate(apply);
  if (auto store = dyn_cast<StoreOp>(op))
    return require(store.getTemp(), store.getBounds(), store);
  if (auto buffer = dyn_cast<BufferOp>(op)) {
    std::optional<Box> range =
        isa<FieldType>(buffer.getType()) ? getBounds(buffer) : lookup(buffer);
    return range ? require(buffer.getTemp(), *range, buffer) : success();
  }
  if (auto combine = dyn_cast<CombineOp>(op))
    for (OpResult result : combine.getResults())
      if (std::optional<Box> range = lookup(result))
        for (const CombineOp::Part &part : combine.getParts(result, *range))
          if (failed(require(part.operand->get(), part.range, combine)))
            return failure();
  return success();
}

LogicalResult Needs::propagate(ApplyOp apply) {
  std::optional<Box> range =
      apply.isBufferForm() ? apply.getRange() : lookup(apply.getResult(0));
  if (!range)
    return success();
  for (auto [i, arg] : llvm::enumerate(apply.getArgs())) {
    // The verifier checks the accesses to a field.
    if (!isa<TempType>(arg.getType()))
      continue;
    for (Operation *access : apply.getAccesses(i)) {
      Box footprint = apply.getFootprint(access, *range);
      if (isa<DynAccessOp>(access)) {
        // The promise may be loose, as that of a periodic boundary is.
        if (auto load = arg.getDefiningOp<LoadOp>())
          footprint = footprint.intersect(*getBounds(load.getField()));
        if (footprint.isEmpty())
          return access->emitOpError("reads only outside its field");
        footprint = footprint.hull(getBounds(arg).value_or(footprint));
      }
      if (failed(require(arg, footprint, access)))
        return failure();
    }
  }
  return success();
}

} // namespace hilt::stencil
