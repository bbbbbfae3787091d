// What makes a stencil operation valid. An apply is verified before the
// operations in its block, which rely on that.

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace hilt::stencil;

static LogicalResult verifyRank(Operation *op, const Twine &what, size_t actual,
                                size_t expected) {
  if (actual == expected)
    return success();
  return op->emitOpError() << "expected " << what << " of rank " << expected
                           << ", got rank " << actual;
}

static LogicalResult verifySameKind(Operation *op, GridType a, GridType b) {
  if (a.getRank() == b.getRank() && a.getElementType() == b.getElementType())
    return success();
  return op->emitOpError() << "expected one rank and element type, got " << a
                           << " and " << b;
}

static LogicalResult verifyBounded(Operation *op, Value field) {
  if (getBounds(field))
    return success();
  return op->emitOpError() << "expected a field with bounds, as stencil.cast "
                              "gives, got "
                           << field.getType();
}

/// `verb` says what `op` does with `range`.
static LogicalResult verifyInField(Operation *op, StringRef verb,
                                   const Box &range, Value field) {
  if (failed(verifyBounded(op, field)))
    return failure();
  Box bounds = *getBounds(field);
  if (failed(verifyRank(op, "a range", range.getRank(), bounds.getRank())))
    return failure();
  if (bounds.contains(range))
    return success();
  return op->emitOpError() << verb << " " << range.str()
                           << ", which is outside the field's bounds "
                           << bounds.str();
}

static LogicalResult verifyAxis(Operation *op, int64_t axis, unsigned rank) {
  if (axis >= 0 && axis < rank)
    return success();
  return op->emitOpError() << "expected an axis from 0 to " << rank - 1
                           << ", got " << axis;
}

/// Foreign memory that is no memref cannot be checked.
static LogicalResult verifySameMemory(Operation *op, Type view, Type memory) {
  auto field = dyn_cast<FieldType>(view);
  MemRefType expected = field ? field.getMemRefType() : cast<MemRefType>(view);
  auto actual = dyn_cast<MemRefType>(memory);
  if (!actual || (succeeded(verifyCompatibleShape(expected, actual)) &&
                  expected.getElementType() == actual.getElementType()))
    return success();
  return op->emitOpError() << "expected memory like " << expected << ", got "
                           << actual;
}

static FailureOr<ApplyOp> getEnclosingApply(Operation *op) {
  if (auto apply = op->getParentOfType<ApplyOp>())
    return apply;
  return op->emitOpError("expected to be inside a stencil.apply");
}

//===----------------------------------------------------------------------===//
// Fields
//===----------------------------------------------------------------------===//

LogicalResult AllocOp::verify() {
  if (getBounds(getField()))
    return success();
  return emitOpError() << "expected a field with bounds, got " << getType();
}

LogicalResult CastOp::verify() {
  FieldType source = getField().getType();
  if (failed(verifySameKind(*this, source, getType())))
    return failure();
  if (source.getBounds() && source != getType())
    return emitOpError() << "expected the bounds " << source.getBounds()->str()
                         << " to stay, got " << getType();
  return success();
}

LogicalResult ExternalLoadOp::verify() {
  return verifySameMemory(*this, getType(), getSource().getType());
}

LogicalResult ExternalStoreOp::verify() {
  return verifySameMemory(*this, getField().getType(), getTarget().getType());
}

LogicalResult LoadOp::verify() {
  if (failed(verifySameKind(*this, getField().getType(), getType())))
    return failure();
  if (std::optional<Box> range = getType().getBounds())
    return verifyInField(*this, "reads", *range, getField());
  return verifyBounded(*this, getField());
}

LogicalResult StoreOp::verify() {
  if (failed(verifySameKind(*this, getTemp().getType(), getField().getType())))
    return failure();
  return verifyInField(*this, "writes", getBounds(), getField());
}

//===----------------------------------------------------------------------===//
// Temps
//===----------------------------------------------------------------------===//

LogicalResult BufferOp::verify() {
  if (failed(verifySameKind(*this, getTemp().getType(), getType())))
    return failure();
  if (isa<FieldType>(getType()))
    return verifyBounded(*this, getResult());
  if (!isa_and_present<ApplyOp, CombineOp>(getTemp().getDefiningOp()))
    return emitOpError(
        "expected its operand to come from a stencil.apply or stencil.combine");
  for (Operation *user : getTemp().getUsers())
    if (!isa<BufferOp>(user))
      return emitOpError() << "expected its operand to have no other kind of "
                              "user, got "
                           << user->getName();
  return success();
}

LogicalResult CombineOp::verify() {
  if (getLower().size() != getUpper().size())
    return emitOpError() << "expected as many upper as lower operands, got "
                         << getUpper().size() << " and " << getLower().size();
  size_t expected = getNumOperands() - getUpper().size();
  if (getNumResults() != expected)
    return emitOpError() << "expected " << expected << " results, got "
                         << getNumResults();
  if (getIndex() < -MaxCoordinate || getIndex() > MaxCoordinate)
    return emitOpError() << "expected an index within +-" << MaxCoordinate
                         << ", got " << getIndex();
  for (OpResult result : getResults()) {
    auto type = cast<TempType>(result.getType());
    if (failed(verifyAxis(*this, getDim(), type.getRank())))
      return failure();
    for (OpOperand *side : getSides(result))
      if (side && failed(verifySameKind(
                      *this, cast<TempType>(side->get().getType()), type)))
        return failure();
  }
  return success();
}

static LogicalResult verifyBufferForm(ApplyOp op) {
  if (op.getNumResults() != 0)
    return op.emitOpError("expected results or outs, got both");
  if (!op.getBounds())
    return op.emitOpError("expected a range after 'to', as it has outs");
  for (Value out : op.getOuts())
    if (failed(verifyInField(op, "writes", *op.getBounds(), out)))
      return failure();
  return success();
}

static LogicalResult verifyValueForm(ApplyOp op) {
  if (op.getNumResults() == 0)
    return op.emitOpError("expected results or outs, got neither");
  auto first = cast<TempType>(op.getResult(0).getType());
  for (Type other : op.getResultTypes()) {
    auto type = cast<TempType>(other);
    if (type.getRank() != first.getRank() ||
        type.getBounds() != first.getBounds())
      return op.emitOpError() << "expected results with the same bounds, got "
                              << first << " and " << type;
  }
  if (std::optional<Box> range = op.getBounds())
    return verifyRank(op, "a range", range->getRank(), first.getRank());
  return success();
}

LogicalResult ApplyOp::verify() {
  if ((*this)->getParentOfType<ApplyOp>())
    return emitOpError("expected not to be inside another stencil.apply");
  if (failed(isBufferForm() ? verifyBufferForm(*this) : verifyValueForm(*this)))
    return failure();
  if (!llvm::equal(getBody()->getArgumentTypes(), getArgs().getTypes()))
    return emitOpError() << "expected block arguments of types ("
                         << getArgs().getTypes() << "), got ("
                         << getBody()->getArgumentTypes() << ")";
  if (getBody()->empty() || !isa<ReturnOp>(getBody()->back()))
    return emitOpError("expected its block to end with stencil.return");
  return success();
}

LogicalResult ApplyOp::verifyRegions() {
  std::optional<Box> range = getRange();
  for (auto [i, arg] : llvm::enumerate(getArgs())) {
    for (Operation *user : getAccesses(i)) {
      if (!isa<AccessOp, DynAccessOp>(user))
        return user->emitOpError("expected only stencil.access and "
                                 "stencil.dyn_access to use an apply's grids");
      // Shape inference widens a temp as needed.
      if (isa<TempType>(arg.getType()))
        continue;
      if (failed(range && isa<AccessOp>(user)
                     ? verifyInField(user, "reads", getFootprint(user, *range),
                                     arg)
                     : verifyBounded(user, arg)))
        return failure();
    }
  }
  return success();
}

//===----------------------------------------------------------------------===//
// The block of an apply
//===----------------------------------------------------------------------===//

/// The apply that has `grid`, an operand of `op`, as an argument.
static FailureOr<ApplyOp> getApplyOf(Operation *op, Value grid) {
  FailureOr<ApplyOp> apply = getEnclosingApply(op);
  if (succeeded(apply) &&
      !llvm::is_contained(apply->getBody()->getArguments(), grid))
    return op->emitOpError("expected to read an argument of its stencil.apply");
  return apply;
}

LogicalResult AccessOp::verify() {
  FailureOr<ApplyOp> apply = getApplyOf(*this, getGrid());
  unsigned rank = getGrid().getType().getRank();
  if (failed(apply) ||
      failed(verifyRank(*this, "an offset", getOffset().size(), rank)))
    return failure();
  if (!getOffsetMapping())
    return verifyRank(*this, "'_' for each missing axis, or a grid", rank,
                      apply->getRank());

  Point axes = getAxes();
  if (failed(verifyRank(*this, "an offset_mapping", axes.size(), rank)))
    return failure();
  if (std::ranges::adjacent_find(axes, std::greater_equal()) != axes.end())
    return emitOpError() << "expected a strictly rising offset_mapping, got "
                         << getOffsetMappingAttr();
  for (int64_t axis : axes)
    if (failed(verifyAxis(*this, axis, apply->getRank())))
      return failure();
  return success();
}

LogicalResult DynAccessOp::verify() {
  FailureOr<ApplyOp> apply = getApplyOf(*this, getGrid());
  if (failed(apply))
    return failure();
  unsigned rank = apply->getRank();
  if (failed(
          verifyRank(*this, "a grid", getGrid().getType().getRank(), rank)) ||
      failed(verifyRank(*this, "a point", getCoordinates().size(), rank)) ||
      failed(verifyRank(*this, "an lb", getLb().size(), rank)) ||
      failed(verifyRank(*this, "a ub", getUb().size(), rank)))
    return failure();
  if (!llvm::all_of_zip(getLb(), getUb(), std::less_equal()))
    return emitOpError() << "expected lb <= ub on every axis, got "
                         << getLbAttr() << " and " << getUbAttr();
  return success();
}

LogicalResult IndexOp::verify() {
  FailureOr<ApplyOp> apply = getEnclosingApply(*this);
  if (failed(apply) || failed(verifyRank(*this, "an offset", getOffset().size(),
                                         apply->getRank())))
    return failure();
  return verifyAxis(*this, getDim(), apply->getRank());
}

LogicalResult StoreResultOp::verify() {
  Type element = getType().getElementType();
  if (getValue() && getValue().getType() != element)
    return emitOpError() << "expected a value of type " << element << ", got "
                         << getValue().getType();
  return getEnclosingApply(*this);
}

LogicalResult ReturnOp::verify() {
  ApplyOp apply = getParentOp();
  Point tile = getTileShape();
  if (failed(verifyRank(*this, "an unroll", tile.size(), apply.getRank())))
    return failure();
  uint64_t expected = apply.getOutputs().size();
  for (int64_t size : tile) {
    if (size < 1)
      return emitOpError() << "expected positive unroll factors, got " << size;
    expected = llvm::SaturatingMultiply<uint64_t>(expected, size);
  }
  if (getNumOperands() != expected)
    return emitOpError() << "expected " << expected << " operands, got "
                         << getNumOperands();

  for (auto [i, output] : llvm::enumerate(apply.getOutputs())) {
    Type element = cast<GridType>(output.getType()).getElementType();
    for (Type type : getTile(i).getTypes()) {
      auto wrapped = dyn_cast<ResultType>(type);
      Type actual = wrapped ? wrapped.getElementType() : type;
      // A column along a tensorized axis may lack the halo of its grid.
      bool isColumn =
          isa<RankedTensorType>(actual) && isa<RankedTensorType>(element) &&
          getElementTypeOrSelf(actual) == getElementTypeOrSelf(element);
      if (actual != element && !isColumn)
        return emitOpError() << "expected " << element << " for output " << i
                             << ", got " << actual;
    }
  }
  return success();
}

LogicalResult ReduceOp::verify() {
  Type type = getValue().getType();
  if (!llvm::equal(getBody()->getArgumentTypes(), ArrayRef{type, type}))
    return emitOpError() << "expected two block arguments of type " << type
                         << ", got (" << getBody()->getArgumentTypes() << ")";
  if (getBody()->empty() || !isa<YieldOp>(getBody()->back()))
    return emitOpError("expected its block to end with stencil.yield");
  return success();
}

LogicalResult YieldOp::verify() {
  Type expected = getParentOp().getValue().getType();
  if (getValue().getType() == expected)
    return success();
  return emitOpError() << "expected a value of type " << expected << ", got "
                       << getValue().getType();
}
