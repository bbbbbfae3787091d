// Arithmetic, activations, Cast and BatchNormalization.

#include "compiler/Import/Onnx/Quantized.h"

#include <cfloat>
#include <cmath>

namespace hilt::onnx_import {

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

/// Before opset 7, only the second input broadcasts, and only when asked to.
/// It starts at `axis` of the first.
static Expected<Array> alignOldOperand(ArrayBuilder &b,
                                       const NodeContext &node) {
  const Array &x = node[0], &y = node[1];
  if (!node.getInt("broadcast", 0)) {
    if (x.shape != y.shape)
      return node.fail("shapes {0} and {1} differ, and 'broadcast' is not set",
                       formatList(x.shape), formatList(y.shape));
    return y;
  }
  if (y.getNumElements() == 1)
    return b.reshape(y, {});

  const int64_t last = x.getRank() - y.getRank();
  const int64_t given = node.getInt("axis", last);
  const int64_t axis = given < 0 ? given + x.getRank() : given;
  if (axis >= 0 && axis <= last)
    if (Array aligned = b.alignTo(y, axis, x.getRank());
        aligned.broadcastsTo(x.shape))
      return aligned;
  return node.fail("shape {0} does not broadcast to {1} from axis {2}",
                   formatList(y.shape), formatList(x.shape), given);
}

template <typename Operation>
static Error importBinary(ArrayBuilder &b, NodeContext &node) {
  Expected<Array> y = node.getOpset() < 7 ? alignOldOperand(b, node) : node[1];
  if (!y)
    return y.takeError();
  if (Error error = node.checkBroadcast(node[0].shape, y->shape))
    return error;
  return node.yield(b.map({node[0], *y}, [](ArrayRef<Scalar> x) {
    return Operation()(x[0], x[1]);
  }));
}

Error importAdd(ArrayBuilder &b, NodeContext &node) {
  return importBinary<std::plus<>>(b, node);
}

Error importSub(ArrayBuilder &b, NodeContext &node) {
  return importBinary<std::minus<>>(b, node);
}

Error importMul(ArrayBuilder &b, NodeContext &node) {
  return importBinary<std::multiplies<>>(b, node);
}

Error importDiv(ArrayBuilder &b, NodeContext &node) {
  const Array &divisor = node[1];
  if (!isFloat(divisor.element) && divisor.isConstant() &&
      !divisor.isAll([](const Scalar &x) { return !x.is(0); }))
    return node.fail("divides an integer by zero");
  return importBinary<std::divides<>>(b, node);
}

Error importSum(ArrayBuilder &b, NodeContext &node) {
  Array sum = node[0];
  for (const Array *term : node.getInputs().drop_front()) {
    if (Error error = node.checkBroadcast(sum.shape, term->shape))
      return error;
    sum = b.map({sum, *term}, [](ArrayRef<Scalar> x) { return x[0] + x[1]; });
  }
  return node.yield(sum);
}

//===----------------------------------------------------------------------===//
// Functions of one element
//===----------------------------------------------------------------------===//

static Error importUnary(ArrayBuilder &b, NodeContext &node,
                         Scalar (*function)(const Scalar &)) {
  return node.yield(
      b.map(node[0], [&](ArrayRef<Scalar> x) { return function(x[0]); }));
}

Error importExp(ArrayBuilder &b, NodeContext &node) {
  return importUnary(b, node, exp);
}

Error importSqrt(ArrayBuilder &b, NodeContext &node) {
  return importUnary(b, node, sqrt);
}

Error importTanh(ArrayBuilder &b, NodeContext &node) {
  return importUnary(b, node, tanh);
}

Error importSigmoid(ArrayBuilder &b, NodeContext &node) {
  return importUnary(b, node, [](const Scalar &x) {
    const Scalar one = Scalar::get(x.getType(), 1);
    return one / (exp(-x) + one);
  });
}

/// The number of `format` that is nearest to an f32, ties to even. Unlike
/// arith.truncf to 16 bits, these steps all run on the vector units.
static Scalar roundToFormat(const Scalar &x, const llvm::fltSemantics &format) {
  using llvm::APFloat;
  auto real = [](double value) {
    return Scalar::getReal(ElementType::F32, value);
  };
  auto power = [&](int exponent) { return real(std::ldexp(1, exponent)); };
  const int precision = APFloat::semanticsPrecision(format);
  const Scalar binade = minimum(
      maximum(getBinade(x), power(APFloat::semanticsMinExponent(format))),
      power(APFloat::semanticsMaxExponent(format)));
  const Scalar spacing = binade * power(1 - precision);
  const Scalar nearest = roundEven(x / spacing) * spacing;

  const Scalar largest = real(APFloat::getLargest(format).convertToDouble());
  const Scalar below =
      choose(isLess(largest, nearest), real(HUGE_VAL), nearest);
  return choose(isLess(nearest, -largest), real(-HUGE_VAL), below);
}

Error importCast(ArrayBuilder &b, NodeContext &node) {
  Expected<DataType> type = node.resolveType(*node.find<int64_t>("to"));
  if (!type)
    return type.takeError();
  if (type->element == node[0].element && !type->widenedFrom)
    return node.yield(node[0]);
  return node.yield(b.map(node[0], [&](ArrayRef<Scalar> x) {
    const Scalar value = x[0].to(type->element);
    return type->widenedFrom ? roundToFormat(value, *type->widenedFrom) : value;
  }));
}

//===----------------------------------------------------------------------===//
// Rectifiers
//===----------------------------------------------------------------------===//

Error importRelu(ArrayBuilder &b, NodeContext &node) {
  auto rectify = [&](const Array &values, const Array &zero) {
    return b.map({values, zero},
                 [](ArrayRef<Scalar> x) { return maximum(x[0], x[1]); });
  };
  if (const Quantized *origin = getOrderedOrigin(node[0]))
    return node.yield(
        dequantizeLike(b, rectify(origin->values, origin->zeroPoint), *origin));
  return node.yield(
      rectify(node[0], Array::get(Scalar::get(node[0].element, 0))));
}

static Scalar leak(ArrayRef<Scalar> x) {
  const Scalar negative = isLess(x[0], Scalar::get(x[0].getType(), 0));
  return choose(negative, x[0] * x[1], x[0]);
}

Error importLeakyRelu(ArrayBuilder &b, NodeContext &node) {
  const Scalar alpha =
      Scalar::getReal(node[0].element, node.get("alpha", 0.01f));
  return node.yield(b.map({node[0], Array::get(alpha)}, leak));
}

Error importPRelu(ArrayBuilder &b, NodeContext &node) {
  const Array &x = node[0];
  Array slope = node[1];
  // Before opset 7, a list has a slope for each channel.
  if (node.getOpset() < 7 && slope.getRank() == 1 && x.getRank() > 1)
    slope = b.alignTo(slope, 1, x.getRank());
  if (slope.getNumElements() == 1)
    slope = b.reshape(slope, {});
  if (!slope.broadcastsTo(x.shape))
    return node.fail("the slope's shape {0} does not broadcast to {1}",
                     formatList(slope.shape), formatList(x.shape));
  return node.yield(b.map({x, slope}, leak));
}

/// A bound of Clip. The default is the end of the type's finite range.
static Expected<Array> getBound(ArrayBuilder &b, const NodeContext &node,
                                StringRef name, size_t input) {
  if (Error error = node.checkScalar(input, name))
    return error;
  if (node.findInput(input))
    return b.reshape(node[input], {});

  const ElementType type = node[0].element;
  const bool isLower = name == "min";
  if (!isFloat(type))
    return Array::get(isLower ? Scalar::getLowest(type)
                              : Scalar::getHighest(type));
  if (const auto *bound = node.find<float>(name))
    return Array::get(Scalar::getReal(type, *bound));
  const double limit = type == ElementType::F32 ? FLT_MAX : DBL_MAX;
  return Array::get(Scalar::getReal(type, isLower ? -limit : limit));
}

Error importClip(ArrayBuilder &b, NodeContext &node) {
  Expected<Array> lower = getBound(b, node, "min", 1);
  if (!lower)
    return lower.takeError();
  Expected<Array> upper = getBound(b, node, "max", 2);
  if (!upper)
    return upper.takeError();
  return node.yield(b.map({node[0], *lower, *upper}, [](ArrayRef<Scalar> x) {
    return minimum(maximum(x[0], x[1]), x[2]);
  }));
}

//===----------------------------------------------------------------------===//
// BatchNormalization
//===----------------------------------------------------------------------===//

Error importBatchNormalization(ArrayBuilder &b, NodeContext &node) {
  if (node.getInt("training_mode", 0))
    return node.fail("training mode is not supported: training_mode is set");
  if (node.getOpset() < 7 && !node.getInt("is_test", 0))
    return node.fail("training mode is not supported: is_test is not set");
  for (size_t output = 1; output < node.getNumOutputs(); ++output)
    if (node.hasOutput(output))
      return node.fail("training mode is not supported: statistics are among "
                       "the outputs");
  if (Error error = node.checkRank(0, 1))
    return error;

  // Statistics are for each channel or, if not spatial, for each activation.
  const Array &input = node[0];
  const ElementType type = input.element;
  const bool spatial = node.getInt("spatial", 1);
  Shape expected(llvm::drop_begin(input.shape));
  if (spatial || expected.empty())
    expected.resize(1, 1);
  SmallVector<Array, 4> parameters;
  for (size_t index = 1; index <= 4; ++index) {
    if (node[index].shape != expected)
      return node.fail("input {0} has shape {1}, but must have {2}", index,
                       formatList(node[index].shape), formatList(expected));
    parameters.push_back(input.getRank() == 1
                             ? node[index]
                             : b.alignTo(node[index], 1, input.getRank()));
  }

  const Array &scale = parameters[0], &bias = parameters[1],
              &mean = parameters[2], &variance = parameters[3];
  const Scalar epsilon = Scalar::getReal(type, node.get("epsilon", 1e-5f));
  const Array slope = b.map({scale, variance}, [&](ArrayRef<Scalar> x) {
    const Scalar deviation = sqrt(x[1].to(type) + epsilon);
    return x[0].to(type) / deviation;
  });
  const Array offset = b.map({bias, mean, slope}, [&](ArrayRef<Scalar> x) {
    const Scalar shift = x[1].to(type) * x[2];
    return x[0].to(type) - shift;
  });
  return node.yield(b.map({input, slope, offset}, [](ArrayRef<Scalar> x) {
    return x[0] * x[1] + x[2];
  }));
}

} // namespace hilt::onnx_import
