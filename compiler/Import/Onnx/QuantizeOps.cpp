// QuantizeLinear, DequantizeLinear and QLinearAdd.

#include "compiler/Import/Onnx/Quantized.h"

#include <cmath>

namespace hilt::onnx_import {

/// Repeats each element of `parameter` `blockSize` times along `axis`.
static Expected<Array> expandBlocks(ArrayBuilder &b, const NodeContext &node,
                                    StringRef name, const Array &parameter,
                                    int64_t axis, int64_t blockSize) {
  const int64_t size = node[0].shape[axis];
  Shape shape = node[0].shape;
  shape[axis] = llvm::divideCeil(size, blockSize);
  if (parameter.shape != shape)
    return node.fail("{0} has shape {1}, but blocks of {2} need {3}", name,
                     formatList(parameter.shape), blockSize, formatList(shape));
  if (shape[axis] <= 1)
    return parameter;
  return b.slice(b.repeat(parameter, axis, 1, blockSize), axis, {0, size});
}

/// Input `index` of a (De)QuantizeLinear, so that it broadcasts to input 0.
static Expected<Array> getParameter(ArrayBuilder &b, const NodeContext &node,
                                    size_t index, StringRef name) {
  const Array &parameter = node[index];
  const int64_t blockSize = node.getInt("block_size", 0);
  if (blockSize < 0)
    return node.fail("block_size is {0}, but must not be negative", blockSize);
  // The axis of a scalar has no meaning, and may be out of range.
  if (parameter.getNumElements() == 1)
    return b.reshape(parameter, Shape(node[0].getRank(), 1));
  Expected<int64_t> axis = node.getAxis(1);
  if (!axis)
    return axis.takeError();
  if (blockSize > 0)
    return expandBlocks(b, node, name, parameter, *axis, blockSize);
  return alignParameter(b, node, name, parameter, node[0], *axis);
}

/// All three inputs. `type` is that of a zero point which is left out.
static Expected<Quantized>
getQuantization(ArrayBuilder &b, const NodeContext &node, ElementType type) {
  Quantized result{
      .values = node[0],
      .zeroPoint = b.fill(Shape(node[0].getRank(), 1), Scalar::get(type, 0))};
  if (Error error =
          getParameter(b, node, 1, "the scale").moveInto(result.scale))
    return error;
  if (node.findInput(2))
    if (Error error = getParameter(b, node, 2, "the zero point")
                          .moveInto(result.zeroPoint))
      return error;
  return result;
}

static Expected<ElementType> getQuantizedType(NodeContext &node) {
  const Array *zeroPoint = node.findInput(2);
  const int64_t code = node.getInt("output_dtype", 0);
  if (code == 0)
    return zeroPoint ? zeroPoint->element : ElementType::U8;

  Expected<DataType> named = node.resolveType(code);
  if (!named)
    return named.takeError();
  const ElementType type = named->element;
  if (type == ElementType::Bool || getByteSize(type) > 2)
    return node.fail("output_dtype {0} is not supported",
                     getDataTypeName(code));
  if (zeroPoint && zeroPoint->element != type)
    return node.fail("output_dtype is {0}, but the zero point is {1}",
                     toString(type), toString(zeroPoint->element));
  return type;
}

/// Whether quantising gives back the integers that its input came from. The
/// two roundings stay far below one half, unless the reals leave f32's range.
static bool undoesOrigin(const Quantized &quantization) {
  const Quantized *origin = getUniformOrigin(quantization.values);
  return origin && isSameQuantization(*origin, quantization) &&
         origin->scale.isAll([](const Scalar &scale) {
           return scale.getReal() > 0x1p-100 && scale.getReal() < 0x1p100;
         });
}

Error importQuantizeLinear(ArrayBuilder &b, NodeContext &node) {
  Expected<ElementType> type = getQuantizedType(node);
  if (!type)
    return type.takeError();
  Expected<Quantized> quantization = getQuantization(b, node, *type);
  if (!quantization)
    return quantization.takeError();
  if (undoesOrigin(*quantization))
    return node.yield(node[0].origin->values);

  const auto &[values, scale, zeroPoint] = *quantization;
  return node.yield(b.map({values, scale, zeroPoint}, [](ArrayRef<Scalar> x) {
    const Scalar real = x[0].to(ElementType::F32);
    return roundToInteger(real / x[1].to(ElementType::F32), x[2]);
  }));
}

Error importDequantizeLinear(ArrayBuilder &b, NodeContext &node) {
  Expected<Quantized> quantized = getQuantization(b, node, node[0].element);
  if (!quantized)
    return quantized.takeError();
  return node.yield(dequantize(b, *quantized));
}

/// Whether `x` stays on one element along the last long axis of its sum with
/// `y`.
static bool isBroadcastInnermost(const Array &x, const Array &y) {
  for (auto [own, other] :
       llvm::zip_longest(llvm::reverse(x.shape), llvm::reverse(y.shape)))
    if (own.value_or(1) != 1 || other.value_or(1) != 1)
      return own.value_or(1) == 1;
  return true;
}

Error importQLinearAdd(ArrayBuilder &b, NodeContext &node) {
  static constexpr StringRef Names[] = {
      "A",       "A_scale",      "A_zero_point", "B",
      "B_scale", "B_zero_point", "C_scale",      "C_zero_point"};
  if (Error error = node.checkBroadcast(node[0].shape, node[3].shape))
    return error;
  SmallVector<Array, 8> operands;
  for (auto [index, name] : llvm::enumerate(Names)) {
    if (index == 0 || index == 3) {
      operands.push_back(node[index]);
      continue;
    }
    if (Error error = node.checkScalar(index, name))
      return error;
    operands.push_back(b.reshape(
        node.findInput(index) ? node[index] : getNoZeroPoint(b, node[0]), {}));
  }

  // The operator is ONNX Runtime's own, and these are its steps on x86. Their
  // order decides which way a near tie goes.
  if (isBroadcastInnermost(node[0], node[3]))
    std::swap_ranges(&operands[0], &operands[3], &operands[3]);
  return node.yield(b.map(operands, [](ArrayRef<Scalar> operand) {
    const SmallVector<Scalar, 8> x =
        llvm::map_to_vector<8>(operand, [](const Scalar &value) {
          return value.to(ElementType::F32);
        });
    const Scalar lhsRatio = x[1] / x[6], rhsRatio = x[4] / x[6];
    const Scalar offset =
        x[7] - fusedMultiplyAdd(lhsRatio, x[2], rhsRatio * x[5]);
    const Scalar sum = fusedMultiplyAdd(
        x[0], lhsRatio, fusedMultiplyAdd(x[3], rhsRatio, offset));
    return roundToInteger(sum, Scalar::get(operand[0].getType(), 0));
  }));
}

} // namespace hilt::onnx_import
