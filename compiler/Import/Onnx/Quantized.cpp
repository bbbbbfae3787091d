#include "compiler/Import/Onnx/Quantized.h"

namespace hilt::onnx_import {

/// Gives an array of one element the rank `rank`.
static Array spread(ArrayBuilder &b, const Array &scalar, int64_t rank) {
  return b.reshape(scalar, Shape(rank, 1));
}

/// Exporters repeat one value for each channel, which hides that it factors
/// out, and costs a load.
static Array shrink(ArrayBuilder &b, const Array &parameter) {
  const std::optional<Scalar> value = parameter.getUniformValue();
  return value ? spread(b, Array::get(*value), parameter.getRank()) : parameter;
}

Array getNoZeroPoint(ArrayBuilder &b, const Array &x) {
  return spread(b, Array::get(Scalar::get(x.element, 0)), x.getRank());
}

Expected<Array> alignParameter(ArrayBuilder &b, const NodeContext &node,
                               StringRef name, const Array &parameter,
                               const Array &values, int64_t axis) {
  if (parameter.getNumElements() == 1)
    return spread(b, parameter, values.getRank());
  if (parameter.shape != Shape{values.shape[axis]})
    return node.fail("{0} has shape {1}, but must be a scalar or [{2}]", name,
                     formatList(parameter.shape), values.shape[axis]);
  return b.alignTo(parameter, axis, values.getRank());
}

Array dequantize(ArrayBuilder &b, Quantized quantized) {
  auto &[values, scale, zeroPoint] = quantized;
  scale = shrink(b, scale);
  zeroPoint = shrink(b, zeroPoint);
  Array result = b.map({values, scale, zeroPoint}, [](ArrayRef<Scalar> x) {
    const Scalar integer = x[0].to(ElementType::I32);
    return (integer - x[2].to(ElementType::I32)).to(ElementType::F32) * x[1];
  });
  result.origin = std::make_shared<Quantized>(std::move(quantized));
  return result;
}

Scalar roundToInteger(const Scalar &real, const Scalar &zeroPoint) {
  const ElementType type = zeroPoint.getType();
  Scalar result = roundEven(real);
  if (!zeroPoint.is(0))
    result = result + zeroPoint.to(ElementType::F32);
  // A NaN becomes the lowest integer, as in ONNX Runtime.
  result = maximumNumber(result, Scalar::getLowest(type).to(ElementType::F32));
  result = minimum(result, Scalar::getHighest(type).to(ElementType::F32));
  return result.to(type);
}

Expected<Array> requantize(ArrayBuilder &b, const NodeContext &node,
                           const Array &sums, const Array &lhsScale,
                           const Array &rhsScale) {
  if (Error error = node.checkScalar(6, "y_scale"))
    return error;
  if (Error error = node.checkScalar(7, "y_zero_point"))
    return error;
  // The order of the operations is ONNX Runtime's, and decides the last bit.
  const Array multiplier =
      b.map({lhsScale, rhsScale, b.reshape(node[6], {})},
            [](ArrayRef<Scalar> x) { return x[0] * x[1] / x[2]; });
  return b.map({sums, multiplier, b.reshape(node[7], {})},
               [](ArrayRef<Scalar> x) {
                 return roundToInteger(x[0].to(ElementType::F32) * x[1], x[2]);
               });
}

//===----------------------------------------------------------------------===//
// Keeping the origin
//===----------------------------------------------------------------------===//

const Quantized *getUniformOrigin(const Array &x) {
  const Quantized *origin = x.origin.get();
  return origin && origin->scale.getNumElements() == 1 &&
                 origin->zeroPoint.getNumElements() == 1
             ? origin
             : nullptr;
}

const Quantized *getOrderedOrigin(const Array &x) {
  const Quantized *origin = getUniformOrigin(x);
  auto isPositive = [](const Scalar &scale) { return scale.getReal() > 0; };
  return origin && origin->scale.isAll(isPositive) ? origin : nullptr;
}

bool isSameQuantization(const Quantized &x, const Quantized &y) {
  auto isSame = [](const Array &first, const Array &second) {
    return first.isConstant() && second.isConstant() &&
           first.element == second.element && *first.bytes == *second.bytes;
  };
  return isSame(x.scale, y.scale) && isSame(x.zeroPoint, y.zeroPoint);
}

Array dequantizeLike(ArrayBuilder &b, const Array &values,
                     const Quantized &origin) {
  return dequantize(b, {values, spread(b, origin.scale, values.getRank()),
                        spread(b, origin.zeroPoint, values.getRank())});
}

Array moveElements(ArrayBuilder &b, const Array &x,
                   llvm::function_ref<Array(const Array &)> move) {
  if (const Quantized *origin = getUniformOrigin(x))
    return dequantizeLike(b, move(origin->values), *origin);
  return move(x);
}

/// The shape that a parameter takes when its values go from `from` to `to`.
static std::optional<Shape> followReshape(const Array &parameter,
                                          ArrayRef<int64_t> from,
                                          ArrayRef<int64_t> to) {
  Shape shape(to.size(), 1);
  for (auto [axis, size] : llvm::enumerate(parameter.shape)) {
    if (size == 1)
      continue;
    const int64_t outer = countElements(from.take_front(axis));
    size_t target = 0;
    while (
        target < to.size() &&
        (to[target] != size || countElements(to.take_front(target)) != outer))
      ++target;
    if (target == to.size())
      return std::nullopt;
    shape[target] = size;
  }
  return shape;
}

Array reshapeElements(ArrayBuilder &b, const Array &x,
                      ArrayRef<int64_t> shape) {
  if (x.origin && x.getNumElements() > 0 && !llvm::equal(x.shape, shape)) {
    const auto &[values, scale, zeroPoint] = *x.origin;
    const std::optional<Shape> scales = followReshape(scale, x.shape, shape),
                               zeros = followReshape(zeroPoint, x.shape, shape);
    if (scales && zeros)
      return dequantize(b, {b.reshape(values, shape), b.reshape(scale, *scales),
                            b.reshape(zeroPoint, *zeros)});
  }
  return b.reshape(x, shape);
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

Factor
Factor::transform(llvm::function_ref<Array(const Array &)> change) const {
  return {change(values), llvm::transformOptional(zeroPoint, change)};
}

Array sumProducts(ArrayBuilder &b, ArrayRef<int64_t> shape,
                  ArrayRef<int64_t> reduced, const Factor &lhs,
                  const Subscripts &lhsAt, const Factor &rhs,
                  const Subscripts &rhsAt) {
  SmallVector<Access, 4> operands{{lhs.values, lhsAt}, {rhs.values, rhsAt}};
  if (!lhs.zeroPoint)
    return b.accumulate(shape, reduced, operands,
                        Scalar::get(lhs.values.element, 0),
                        [](ArrayRef<Scalar> x) { return x[2] + x[0] * x[1]; });

  operands.push_back(b.broadcast(shrink(b, *lhs.zeroPoint), lhsAt));
  operands.push_back(b.broadcast(shrink(b, *rhs.zeroPoint), rhsAt));
  auto center = [](const Scalar &value, const Scalar &zeroPoint) {
    const Scalar wide = value.to(ElementType::I32);
    return wide - zeroPoint.to(ElementType::I32);
  };
  return b.accumulate(shape, reduced, operands,
                      Scalar::get(ElementType::I32, 0),
                      [&](ArrayRef<Scalar> x) {
                        const Scalar first = center(x[0], x[2]);
                        return x[4] + first * center(x[1], x[3]);
                      });
}

bool factorsOut(const Array &x, ArrayRef<int64_t> axes, int64_t terms) {
  constexpr int64_t MaxTerms = INT32_MAX / (255 * 255);
  return x.origin && getByteSize(x.origin->values.element) == 1 &&
         terms <= MaxTerms && llvm::all_of(axes, [&](int64_t axis) {
           return x.origin->scale.shape[axis] == 1 &&
                  x.origin->zeroPoint.shape[axis] == 1;
         });
}

Array rescale(ArrayBuilder &b, const Array &sums, const Array &lhsScale,
              const Array &rhsScale) {
  auto multiply = [](ArrayRef<Scalar> x) {
    return x[0].to(ElementType::F32) * x[1];
  };
  return b.map({sums, b.map({lhsScale, rhsScale}, multiply)}, multiply);
}

} // namespace hilt::onnx_import
