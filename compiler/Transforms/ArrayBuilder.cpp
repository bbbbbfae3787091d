#include "compiler/Transforms/ArrayBuilder.h"

#include "compiler/Transforms/Products.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace hilt {

Indexed Indexed::getWhole(Value array) {
  return {array,
          AffineMap::getMultiDimIdentityMap(
              cast<ShapedType>(array.getType()).getRank(), array.getContext())};
}

BlockArgument appendInput(linalg::GenericOp op, Indexed input) {
  const auto position = static_cast<unsigned>(op.getNumDpsInputs());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.insert(maps.begin() + position, input.map);
  op.setIndexingMapsAttr(Builder(op).getAffineMapArrayAttr(maps));
  op.getInputsMutable().append(input.value);
  return op.getBody()->insertArgument(
      position, getElementTypeOrSelf(input.value), op.getLoc());
}

ArrayBuilder::ArrayBuilder(linalg::LinalgOp op, Listener *listener)
    : ImplicitLocOpBuilder(op.getLoc(), op.getOperation(), listener), op(op),
      onTensors(op.hasPureTensorSemantics()) {}

SmallVector<OpFoldResult> ArrayBuilder::getSizes(Value array) {
  // An open size stays a value even if it folds, so that types agree.
  SmallVector<OpFoldResult> sizes;
  for (auto [axis, size] :
       llvm::enumerate(cast<ShapedType>(array.getType()).getShape()))
    if (ShapedType::isStatic(size))
      sizes.push_back(getIndexAttr(size));
    else
      sizes.push_back(linalg::createOrFoldDimOp(*this, getLoc(), array, axis));
  return sizes;
}

SmallVector<OpFoldResult> ArrayBuilder::getLoopSizes() {
  return llvm::map_to_vector(op.createLoopRanges(*this, getLoc()),
                             [](const Range &range) { return range.size; });
}

Value ArrayBuilder::createConstant(TypedAttr value) {
  return arith::ConstantOp::create(*this, value);
}

Value ArrayBuilder::createEmpty(ArrayRef<OpFoldResult> sizes, Type element) {
  if (onTensors)
    return tensor::EmptyOp::create(*this, sizes, element);
  return memref::AllocOp::create(*this, sizes, element);
}

Value ArrayBuilder::createEmptyLike(Value array, Type element) {
  return createEmpty(getSizes(array), element);
}

Value ArrayBuilder::createFilled(ArrayRef<OpFoldResult> sizes,
                                 TypedAttr element) {
  Value array = createEmpty(sizes, element.getType());
  auto fill = linalg::FillOp::create(*this, createConstant(element), array);
  return onTensors ? fill.getResult(0) : array;
}

Value ArrayBuilder::createGeneric(ArrayRef<Indexed> inputs, Indexed output,
                                  Body body) {
  SmallVector<Value> values;
  SmallVector<AffineMap> maps;
  for (const Indexed &input : inputs) {
    values.push_back(input.value);
    maps.push_back(input.map);
  }
  maps.push_back(output.map);
  SmallVector<utils::IteratorType> iterators;
  for (unsigned loop : llvm::seq(output.map.getNumDims()))
    iterators.push_back(output.map.isFunctionOfDim(loop)
                            ? utils::IteratorType::parallel
                            : utils::IteratorType::reduction);

  SmallVector<Type> results(onTensors ? 1 : 0, output.value.getType());
  auto generic = linalg::GenericOp::create(
      *this, results, values, output.value, maps, iterators,
      [&](OpBuilder &inner, Location, ValueRange elements) {
        const InsertionGuard guard(*this);
        setInsertionPointToEnd(inner.getBlock());
        linalg::YieldOp::create(*this, body(elements));
      });
  return onTensors ? generic.getResult(0) : output.value;
}

Value ArrayBuilder::createReduction(Value array, ArrayRef<unsigned> keptAxes,
                                    TypedAttr start, Body body) {
  const Indexed whole = Indexed::getWhole(array);
  AffineMap kept = whole.map.getSubMap(keptAxes);
  Value init = createFilled(
      applyPermutationMap<OpFoldResult>(kept, getSizes(array)), start);
  return createGeneric(whole, {init, kept}, body);
}

SmallVector<Value> ArrayBuilder::accumulate(ArrayRef<Indexed> inputs,
                                            Body addend) {
  const Indexed init = Indexed::get(op, op.getDpsInitOperand(0));
  // The new loops are the axes of the output.
  AffineMap toOldLoops = inverseAndBroadcastProjectedPermutation(init.map);
  auto operands = llvm::map_to_vector(inputs, [&](const Indexed &input) {
    return Indexed{input.value, input.map.compose(toOldLoops)};
  });

  const bool startsAtZero = isUniformlyZero(init.value);
  Value output = init.value;
  if (onTensors) {
    output = createEmptyLike(init.value, getElementTypeOrSelf(init.value));
    if (!startsAtZero)
      operands.push_back(Indexed::getWhole(init.value));
  }
  output = createGeneric(operands, Indexed::getWhole(output),
                         [&](ValueRange elements) -> Value {
                           Value term = addend(elements);
                           if (startsAtZero)
                             return term;
                           Value before = elements[inputs.size()];
                           if (term.getType().isInteger())
                             return arith::AddIOp::create(*this, before, term);
                           return arith::AddFOp::create(*this, before, term);
                         });
  if (!onTensors)
    return {};
  return {output};
}

} // namespace hilt
