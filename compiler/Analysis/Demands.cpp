#include "compiler/Analysis/Demands.h"

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace hilt {

void Demand::add(const Demand &other) {
  kept.add(other.kept);
  read.add(other.read);
}

Demand Demand::intersect(const Box &box) const {
  return {kept.intersect(box), read.intersect(box)};
}

Demand Demand::map(function_ref<Box(const Box &)> getImage) const {
  return {kept.map(getImage), read.map(getImage)};
}

PointSet Demand::getPoints() const {
  PointSet points = kept;
  points.add(read);
  return points;
}

//===----------------------------------------------------------------------===//
// Values and buffers
//===----------------------------------------------------------------------===//

void Demands::need(Value array, const Demand &demand) {
  Demand onRoot = demand;
  if (isBuffer(array.getType())) {
    const View view = views.resolve(array);
    if (!view.isExact)
      return;
    array = view.root;
    onRoot = demand.map([&](const Box &box) { return view.toRoot(box); });
  }
  if (!onRoot.isEmpty())
    state[array].add(onRoot);
}

void Demands::keepWhole(Value array) {
  auto shaped = dyn_cast<ShapedType>(array.getType());
  if (auto field = dyn_cast<stencil::FieldType>(array.getType()))
    shaped = field.getMemRefType();
  // Whatever meets the demand cuts it down to the true shape.
  if (shaped)
    need(array,
         {.kept = PointSet(getIndexBox(Point(shaped.getRank(), INT32_MAX)))});
}

Demand Demands::take(Value array) {
  Demand demand = state.lookup(array);
  state.erase(array);
  return demand;
}

Demand Demands::overwrite(Value buffer, const Box &box) {
  const View view = views.resolve(buffer);
  if (!view.isExact) {
    forget(buffer);
    return {};
  }
  const Box written = view.toRoot(box);
  Demand rest = take(view.root);
  const Demand met = rest.intersect(written);
  rest.kept.remove(written);
  rest.read.remove(written);
  if (!rest.isEmpty())
    state[view.root] = std::move(rest);
  return met.map([&](const Box &part) { return view.fromRoot(part); });
}

void Demands::forget(Value buffer) {
  if (Value root = buffer ? views.resolve(buffer).root : Value()) {
    state.erase(root);
    return;
  }
  for (Value array : llvm::to_vector(state.keys()))
    if (isBuffer(array.getType()))
      state.erase(array);
}

void Demands::forgetWrites(Operation *op) {
  auto effects = getEffectsRecursively(op);
  if (!effects)
    return forget({});
  for (const MemoryEffects::EffectInstance &effect : *effects)
    if (isa<MemoryEffects::Write>(effect.getEffect()))
      forget(effect.getValue());
}

//===----------------------------------------------------------------------===//
// Tensor ops that only move elements
//===----------------------------------------------------------------------===//

void Demands::passToPart(Demand &whole, const Slice &slice, Value part) {
  need(part, whole.intersect(slice.place).map([&](const Box &box) {
    return slice.toPart(box);
  }));
  whole.kept.remove(slice.place);
  whole.read.remove(slice.place);
}

/// Part of a reshaped tensor is not a box of its source.
void Demands::passThroughReshape(const Demand &demand, Value result,
                                 Value source) {
  auto from = cast<ShapedType>(source.getType());
  auto to = cast<ShapedType>(result.getType());
  if (!from.hasStaticShape() || !to.hasStaticShape())
    return;
  auto reshape = [&](const PointSet &points) {
    const bool isWhole =
        std::cmp_equal(points.intersect(getIndexBox(to.getShape())).getSize(),
                       to.getNumElements());
    return isWhole ? PointSet(getIndexBox(from.getShape())) : PointSet();
  };
  need(source, {reshape(demand.kept), reshape(demand.read)});
}

bool Demands::passThroughTensorOp(Operation *op) {
  if (!isa<tensor::TensorDialect>(op->getDialect()) || op->getNumResults() != 1)
    return false;
  Value result = op->getResult(0);
  Demand demand = take(result);

  if (auto cast = dyn_cast<tensor::CastOp>(op)) {
    if (cast.getSource().getType().hasRank())
      need(cast.getSource(), demand);
  } else if (isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                 tensor::ReshapeOp>(op)) {
    passThroughReshape(demand, result, op->getOperand(0));
  } else if (auto extract = dyn_cast<tensor::ExtractSliceOp>(op)) {
    if (std::optional<Slice> slice = Slice::get(extract, extract.getType()))
      need(extract.getSource(),
           demand.map([&](const Box &box) { return slice->toWhole(box); }));
  } else if (auto insert = dyn_cast<tensor::InsertSliceOp>(op)) {
    if (std::optional<Slice> slice =
            Slice::get(insert, insert.getSourceType())) {
      passToPart(demand, *slice, insert.getSource());
      need(insert.getDest(), demand);
    }
  } else if (auto pad = dyn_cast<tensor::PadOp>(op)) {
    if (pad.getLow().empty() && pad.getSourceType().hasStaticShape())
      passToPart(
          demand,
          Slice::getShifted(pad.getStaticLow(), pad.getSourceType().getShape()),
          pad.getSource());
  } else if (auto concat = dyn_cast<tensor::ConcatOp>(op)) {
    Point offsets(concat.getRank(), 0);
    for (Value input : concat.getInputs()) {
      ArrayRef<int64_t> shape =
          llvm::cast<ShapedType>(input.getType()).getShape();
      if (ShapedType::isDynamicShape(shape))
        break;
      passToPart(demand, Slice::getShifted(offsets, shape), input);
      offsets[concat.getDim()] += shape[concat.getDim()];
    }
  } else {
    return false;
  }
  return true;
}

} // namespace hilt
