#include "compiler/Import/Onnx/Array.h"

#include "mlir/Dialect/Traits.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace hilt::onnx_import {

int64_t countElements(ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (int64_t size : shape)
    count = llvm::SaturatingMultiply<uint64_t>(count, size);
  return std::min<uint64_t>(count, MaxElements * MaxElements);
}

std::optional<Shape> broadcastShapes(ArrayRef<int64_t> x, ArrayRef<int64_t> y) {
  Shape shape;
  if (!mlir::OpTrait::util::getBroadcastedShape(x, y, shape))
    return std::nullopt;
  return shape;
}

Array Array::get(ElementType element, ArrayRef<int64_t> shape, Bytes bytes) {
  return {.element = element,
          .shape = Shape(shape),
          .layout = getAxisRange(0, shape.size()),
          .bytes = std::move(bytes)};
}

Array Array::get(ElementType element, ArrayRef<int64_t> shape,
                 mlir::Value value) {
  if (countElements(shape) == 0)
    return get(element, shape, std::make_shared<std::vector<uint8_t>>());
  return {.element = element,
          .shape = Shape(shape),
          .layout = getAxisRange(0, shape.size()),
          .value = value};
}

Array Array::get(const Scalar &constant) {
  auto bytes =
      std::make_shared<std::vector<uint8_t>>(getByteSize(constant.getType()));
  constant.store(bytes->data());
  return get(constant.getType(), {}, bytes);
}

Array Array::getList(ArrayRef<int64_t> integers) {
  return get(ElementType::I64, {std::ssize(integers)}, copyBytes(integers));
}

Shape Array::getStoredShape() const {
  return mlir::applyPermutation(shape, layout);
}

Scalar Array::operator[](int64_t position) const {
  return Scalar::load(element, &(*bytes)[position * getByteSize(element)]);
}

std::optional<Scalar> Array::getUniformValue() const {
  if (!isConstant() || bytes->empty() ||
      !std::equal(bytes->begin() + getByteSize(element), bytes->end(),
                  bytes->begin()))
    return std::nullopt;
  return (*this)[0];
}

bool Array::isAll(llvm::function_ref<bool(const Scalar &)> predicate) const {
  return isConstant() &&
         llvm::all_of(llvm::seq(getNumElements()), [&](int64_t position) {
           return predicate((*this)[position]);
         });
}

bool Array::broadcastsTo(ArrayRef<int64_t> target) const {
  return broadcastShapes(shape, target) == Shape(target);
}

Array Array::transpose(ArrayRef<int64_t> permutation) const {
  Array result = *this;
  result.shape = mlir::applyPermutation(shape, permutation);
  result.layout = mlir::applyPermutation(
      mlir::invertPermutationVector(permutation), layout);
  if (origin)
    result.origin = std::make_shared<Quantized>(
        Quantized{origin->values.transpose(permutation),
                  origin->scale.transpose(permutation),
                  origin->zeroPoint.transpose(permutation)});
  return result;
}

Array Array::untranspose(ArrayRef<int64_t> permutation) const {
  return transpose(mlir::invertPermutationVector(permutation));
}

} // namespace hilt::onnx_import
