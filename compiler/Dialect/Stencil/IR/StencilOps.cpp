// What can be asked of the stencil operations.

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace hilt::stencil {

std::optional<Box> getBounds(Value grid) {
  return cast<GridType>(grid.getType()).getBounds();
}

MemRefType getStorageType(Value field) {
  // The names that the field gets as it enters and leaves loops.
  SetVector<Value> names;
  names.insert(field);
  for (unsigned i = 0; i < names.size(); ++i) {
    Value name = names[i];
    if (getBounds(name))
      return cast<FieldType>(name.getType()).getMemRefType();
    for (OpOperand &use : name.getUses()) {
      Operation *user = use.getOwner();
      if (auto castOp = dyn_cast<CastOp>(user)) {
        names.insert(castOp);
      } else if (auto loop = dyn_cast<LoopLikeOpInterface>(user)) {
        if (Value arg = loop.getTiedLoopRegionIterArg(&use))
          names.insert(arg);
      } else if (auto parent =
                     dyn_cast<LoopLikeOpInterface>(user->getParentOp())) {
        for (BlockArgument arg : parent.getRegionIterArgs())
          if (parent.getTiedLoopYieldedValue(arg) == &use)
            names.insert(arg);
      }
    }
  }
  return cast<FieldType>(field.getType()).getMemRefType();
}

bool containsStencilOps(Operation *root) {
  return root
      ->walk([](Operation *op) {
        return isa_and_present<StencilDialect>(op->getDialect())
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

OpFoldResult CastOp::fold(FoldAdaptor) {
  return getField().getType() == getType() ? getField() : Value();
}

//===----------------------------------------------------------------------===//
// CombineOp
//===----------------------------------------------------------------------===//

std::array<OpOperand *, 2> CombineOp::getSides(OpResult result) {
  unsigned i = result.getResultNumber();
  if (i < getLower().size())
    return {&getLowerMutable()[i], &getUpperMutable()[i]};
  i -= getLower().size();
  if (i < getLowerext().size())
    return {&getLowerextMutable()[i], nullptr};
  return {nullptr, &getUpperextMutable()[i - getLowerext().size()]};
}

SmallVector<CombineOp::Part, 2> CombineOp::getParts(OpResult result,
                                                    const Box &range) {
  auto [lower, upper] = getSides(result);
  SmallVector<Part, 2> parts{{lower, range.below(getDim(), getIndex())},
                             {upper, range.from(getDim(), getIndex())}};
  llvm::erase_if(parts, [](const Part &part) {
    return !part.operand || part.range.isEmpty();
  });
  return parts;
}

//===----------------------------------------------------------------------===//
// ApplyOp
//===----------------------------------------------------------------------===//

void ApplyOp::build(OpBuilder &builder, OperationState &state, ValueRange args,
                    ValueRange outs, const Box &range) {
  build(builder, state, TypeRange(), args, outs,
        BoundsAttr::get(builder.getContext(), range));
  Block &block = state.regions.front()->emplaceBlock();
  for (Value arg : args)
    block.addArgument(arg.getType(), state.location);
}

void ApplyOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &arg : getArgsMutable())
    if (isa<FieldType>(arg.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &arg);
  for (OpOperand &out : getOutsMutable())
    effects.emplace_back(MemoryEffects::Write::get(), &out);
}

ValueRange ApplyOp::getOutputs() {
  return isBufferForm() ? ValueRange(getOuts()) : ValueRange(getResults());
}

unsigned ApplyOp::getRank() {
  return cast<GridType>(getOutputs().front().getType()).getRank();
}

std::optional<Box> ApplyOp::getRange() {
  if (!isBufferForm())
    if (std::optional<Box> bounds = stencil::getBounds(getResult(0)))
      return bounds;
  return getBounds();
}

ReturnOp ApplyOp::getReturn() {
  return cast<ReturnOp>(getBody()->getTerminator());
}

SmallVector<Operation *> ApplyOp::getAccesses(unsigned i) {
  BlockArgument arg = getBody()->getArgument(i);
  if (!isa<GridType>(arg.getType()))
    return {};
  return llvm::to_vector(arg.getUsers());
}

Box ApplyOp::getFootprint(Operation *access, const Box &range) {
  // The block runs only at the first point of each tile.
  Box points = range;
  for (auto [axis, tileSize] : llvm::enumerate(getReturn().getTileShape()))
    points.upper[axis] -= (range.getSize(axis) - 1) % tileSize;

  if (auto dynamic = dyn_cast<DynAccessOp>(access))
    return points.shift(dynamic.getLb()).hull(points.shift(dynamic.getUb()));
  auto fixed = cast<AccessOp>(access);
  return points.project(fixed.getAxes()).shift(fixed.getOffset());
}

std::optional<Box> ApplyOp::getFootprintOnArg(unsigned i, const Box &range) {
  std::optional<Box> hull;
  for (Operation *access : getAccesses(i)) {
    std::optional<Box> whole = stencil::getBounds(getArgs()[i]);
    Box footprint = isa<DynAccessOp>(access) && whole
                        ? *whole
                        : getFootprint(access, range);
    hull = hull ? hull->hull(footprint) : footprint;
  }
  return hull;
}

bool ApplyOp::readsPointwise(unsigned i) {
  return !getReturn().getUnroll() &&
         llvm::all_of(getAccesses(i), [&](Operation *op) {
           auto access = dyn_cast<AccessOp>(op);
           return access && access.getOffset() == ArrayRef(Point(getRank()));
         });
}

//===----------------------------------------------------------------------===//
// AccessOp and ReturnOp
//===----------------------------------------------------------------------===//

void AccessOp::build(OpBuilder &builder, OperationState &state, Value grid,
                     ArrayRef<int64_t> offset) {
  build(builder, state, cast<GridType>(grid.getType()).getElementType(), grid,
        offset, IndexAttr());
}

Point AccessOp::getAxes() {
  if (std::optional<ArrayRef<int64_t>> mapping = getOffsetMapping())
    return Point(*mapping);
  return llvm::to_vector<MaxRank>(llvm::seq<int64_t>(getOffset().size()));
}

Point ReturnOp::getTileShape() {
  if (std::optional<ArrayRef<int64_t>> unroll = getUnroll())
    return Point(*unroll);
  return Point(getParentOp().getRank(), 1);
}

SmallVector<Point> ReturnOp::getTileOffsets() {
  Point shape = getTileShape();
  SmallVector<int64_t> strides = computeStrides(shape);
  return llvm::map_to_vector(llvm::seq(computeProduct(shape)), [&](int64_t i) {
    return Point(delinearize(i, strides));
  });
}

OperandRange ReturnOp::getTile(unsigned i) {
  int64_t size = computeProduct(getTileShape());
  return getValues().slice(i * size, size);
}

} // namespace hilt::stencil
