// Conv, ConvInteger and QLinearConv.

#include "compiler/Import/Onnx/Quantized.h"
#include "compiler/Import/Onnx/Window.h"

namespace hilt::onnx_import {

/// Checks the weights, input `index`, against input 0 and the attributes.
static Expected<Window> getConvWindow(const NodeContext &node, size_t index) {
  if (Error error = node.checkRank(0, 3))
    return error;
  const Array &x = node[0], &weights = node[index];
  const int64_t groups = node.getInt("group", 1);
  if (weights.getRank() != x.getRank() || groups < 1 || groups > MaxElements ||
      weights.shape[0] % groups != 0 || weights.shape[1] * groups != x.shape[1])
    return node.fail("weights of shape {0} do not fit an input of shape {1} "
                     "with group = {2}",
                     formatList(weights.shape), formatList(x.shape), groups);
  const Shape kernel(llvm::drop_begin(weights.shape, 2));
  if (const Shape stated = node.get("kernel_shape", kernel); stated != kernel)
    return node.fail("kernel_shape is {0}, but the weights have {1}",
                     formatList(stated), formatList(kernel));
  return Window::get(node, kernel);
}

/// Splits the last axis into [groups, rest]. That of a shared zero point
/// becomes [1, 1].
static Array splitGroups(ArrayBuilder &b, const Array &x, int64_t groups) {
  Shape shape = x.shape;
  const int64_t size = shape.pop_back_val();
  if (size == 1)
    groups = 1;
  shape.append({groups, size / groups});
  return b.reshape(x, shape);
}

/// Takes and gives ONNX's axes. In between, with g only if there are groups:
///   y[n, o..., g, m] += x[n, o * stride + k * dilation..., g, c]
///                       * w[k..., c, g, m]
static Array convolve(ArrayBuilder &b, const NodeContext &node,
                      const Window &window, const Factor &input,
                      const Factor &weights) {
  const int64_t rank = window.getRank(), groups = node.getInt("group", 1);
  const int64_t batch = input.values.shape[0];
  const int64_t features = weights.values.shape[0];

  Factor x = input.transform(
      [&](const Array &array) { return toChannelsLast(b, array); });
  x.values = window.pad(b, x.values,
                        x.zeroPoint.value_or(getNoZeroPoint(b, x.values)));
  Axes order = getAxisRange(2, rank + 2);
  order.append({1, 0});
  Factor w = weights.transform(
      [&](const Array &array) { return b.dense(array.transpose(order)); });

  Shape channels{features};
  if (groups > 1) {
    auto split = [&](const Array &array) {
      return splitGroups(b, array, groups);
    };
    x = x.transform(split);
    w = w.transform(split);
    channels = {groups, features / groups};
  }

  const Shape shape = window.getResultShape(batch, channels);
  Shape reduced = window.kernel;
  reduced.push_back(weights.values.shape[1]);
  const int64_t firstTap = shape.size(), loops = firstTap + reduced.size();

  Subscripts xAt = window.getSubscripts(b, firstTap);
  xAt.append(b.getLoops(rank + 1, firstTap - 1));
  xAt.append(b.getLoops(loops - 1, loops));
  Subscripts wAt = b.getLoops(firstTap, loops);
  wAt.append(b.getLoops(rank + 1, firstTap));
  const Array sums = sumProducts(b, shape, reduced, x, xAt, w, wAt);
  return fromChannelsLast(
      b.reshape(sums, window.getResultShape(batch, features)));
}

/// Turns a parameter of the weights into one of the result's channels.
static Array alignToChannels(ArrayBuilder &b, const Array &parameter) {
  return b.alignTo(b.reshape(parameter, parameter.getNumElements()), 1,
                   parameter.getRank());
}

static Expected<Array> addBias(ArrayBuilder &b, const NodeContext &node,
                               const Array &sums, size_t index) {
  const Array *bias = node.findInput(index);
  if (!bias)
    return sums;
  if (bias->shape != Shape{sums.shape[1]})
    return node.fail("the bias has shape {0}, but must have [{1}]",
                     formatList(bias->shape), sums.shape[1]);
  return b.map({sums, b.alignTo(*bias, 1, sums.getRank())},
               [](ArrayRef<Scalar> x) { return x[0] + x[1]; });
}

Error importConv(ArrayBuilder &b, NodeContext &node) {
  Expected<Window> window = getConvWindow(node, 1);
  if (!window)
    return window.takeError();

  const Array &x = node[0], &w = node[1];
  const int64_t terms = countElements(ArrayRef(w.shape).drop_front());
  Array sums;
  if (factorsOut(x, getAxisRange(0, x.getRank()), terms) &&
      factorsOut(w, getAxisRange(1, w.getRank()), terms))
    sums = rescale(b,
                   convolve(b, node, *window, Factor::get(*x.origin),
                            Factor::get(*w.origin)),
                   x.origin->scale, alignToChannels(b, w.origin->scale));
  else
    sums = convolve(b, node, *window, {x}, {w});
  return node.yield(addBias(b, node, sums, 2));
}

/// The i32 sums. The arguments are the places of the inputs.
static Expected<Array> convolveIntegers(ArrayBuilder &b,
                                        const NodeContext &node,
                                        size_t inputZero, size_t weights,
                                        size_t weightZero) {
  Expected<Window> window = getConvWindow(node, weights);
  if (!window)
    return window.takeError();
  if (Error error = node.checkScalar(inputZero, "x_zero_point"))
    return error;

  Factor x{node[0], getNoZeroPoint(b, node[0])};
  if (const Array *zero = node.findInput(inputZero))
    x.zeroPoint = b.reshape(*zero, x.zeroPoint->shape);
  Factor w{node[weights], getNoZeroPoint(b, node[weights])};
  if (const Array *zero = node.findInput(weightZero))
    if (Error error =
            alignParameter(b, node, "w_zero_point", *zero, w.values, 0)
                .moveInto(w.zeroPoint))
      return error;
  return convolve(b, node, *window, x, w);
}

Error importConvInteger(ArrayBuilder &b, NodeContext &node) {
  return node.yield(convolveIntegers(b, node, /*inputZero=*/2, /*weights=*/1,
                                     /*weightZero=*/3));
}

Error importQLinearConv(ArrayBuilder &b, NodeContext &node) {
  Expected<Array> sums = convolveIntegers(b, node, /*inputZero=*/2,
                                          /*weights=*/3, /*weightZero=*/5);
  if (!sums)
    return sums.takeError();
  Expected<Array> biased = addBias(b, node, *sums, 8);
  if (!biased)
    return biased.takeError();
  if (Error error = node.checkScalar(1, "x_scale"))
    return error;
  Expected<Array> scale =
      alignParameter(b, node, "w_scale", node[4], node[3], 0);
  if (!scale)
    return scale.takeError();
  return node.yield(requantize(b, node, *biased, b.reshape(node[1], {}),
                               alignToChannels(b, *scale)));
}

} // namespace hilt::onnx_import
