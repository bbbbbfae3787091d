#include "compiler/Analysis/Demands.h"

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace hilt {

void Demand::add(const Demand &other) {
  kept.add(other.kept);
  read.add(other.read);
}

void Demand::remove(const Box &box) {
  kept.remove(box);
  read.remove(box);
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

Demand Demands::take(Value root, const Box &box) {
  Demand rest = take(root);
  Demand met = rest.intersect(box);
  rest.remove(box);
  if (!rest.isEmpty())
    state[root] = std::move(rest);
  return met;
}

Demand Demands::overwrite(Value buffer, const Box &box) {
  const View view = views.resolve(buffer);
  if (!view.isExact) {
    forget(buffer);
    return {};
  }
  return take(view.root, view.toRoot(box)).map([&](const Box &part) {
    return view.fromRoot(part);
  });
}

void Demands::forget(Value buffer) {
  const View view = buffer ? views.resolve(buffer) : View();
  if (!view.slices.empty()) {
    take(view.root, view.getCover());
  } else if (view.root) {
    take(view.root);
  } else {
    for (Value array : llvm::to_vector(state.keys()))
      if (isBuffer(array.getType()))
        take(array);
  }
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
// Views of tensors
//===----------------------------------------------------------------------===//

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

void Demands::passThroughView(Operation *op) {
  Value result = op->getResult(0);
  const Demand demand = take(result);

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
  }
}

} // namespace hilt
