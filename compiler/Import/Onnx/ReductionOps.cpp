// Reductions along whole axes: ReduceSum, ReduceMean, softmax, global pools.

#include "compiler/Import/Onnx/Quantized.h"

namespace hilt::onnx_import {

static Array sumAlong(ArrayBuilder &b, const Array &x, const Axes &axes) {
  return b.reduce(x, axes, Scalar::get(x.element, 0),
                  [](ArrayRef<Scalar> e) { return e[1] + e[0]; });
}

static Array maximumAlong(ArrayBuilder &b, const Array &x, const Axes &axes) {
  return b.reduce(x, axes, Scalar::getLowest(x.element),
                  [](ArrayRef<Scalar> e) { return maximum(e[1], e[0]); });
}

static Array meanAlong(ArrayBuilder &b, const Array &x, const Axes &axes) {
  int64_t count = 1;
  for (int64_t axis : axes)
    count *= x.shape[axis];
  // A mean of integers fits their type where their sum may not.
  const ElementType wide = isFloat(x.element)      ? x.element
                           : isUnsigned(x.element) ? ElementType::U64
                                                   : ElementType::I64;
  const Array sums =
      b.reduce(x, axes, Scalar::get(wide, 0),
               [&](ArrayRef<Scalar> e) { return e[1] + e[0].to(wide); });
  return b.map(sums, [&](ArrayRef<Scalar> sum) {
    return (sum[0] / Scalar::get(wide, count)).to(x.element);
  });
}

static Error importReduction(ArrayBuilder &b, NodeContext &node,
                             decltype(sumAlong) reduce) {
  const Array &x = node[0];
  if (getByteSize(x.element) < 4)
    return node.fail("element type {0} is not supported", toString(x.element));
  Expected<Axes> axes =
      node.resolveAxes(node.getList("axes", 1).value_or(Shape()), x.getRank());
  if (!axes)
    return axes.takeError();
  if (axes->empty()) {
    if (node.getInt("noop_with_empty_axes", 0))
      return node.yield(x);
    *axes = getAxisRange(0, x.getRank());
  }

  const Array result = reduce(b, x, *axes);
  if (node.getInt("keepdims", 1))
    return node.yield(result);
  Shape shape;
  for (int64_t axis : llvm::seq(x.getRank()))
    if (!llvm::is_contained(*axes, axis))
      shape.push_back(x.shape[axis]);
  return node.yield(b.reshape(result, shape));
}

Error importReduceSum(ArrayBuilder &b, NodeContext &node) {
  return importReduction(b, node, sumAlong);
}

Error importReduceMean(ArrayBuilder &b, NodeContext &node) {
  return importReduction(b, node, meanAlong);
}

Error importGlobalAveragePool(ArrayBuilder &b, NodeContext &node) {
  if (Error error = node.checkRank(0, 2))
    return error;
  return node.yield(meanAlong(b, node[0], getAxisRange(2, node[0].getRank())));
}

Error importGlobalMaxPool(ArrayBuilder &b, NodeContext &node) {
  if (Error error = node.checkRank(0, 2))
    return error;
  const Axes axes = getAxisRange(2, node[0].getRank());
  if (const Quantized *origin = getOrderedOrigin(node[0]))
    return node.yield(
        dequantizeLike(b, maximumAlong(b, origin->values, axes), *origin));
  return node.yield(maximumAlong(b, node[0], axes));
}

/// Before opset 13 the input counts as a matrix, whose rows start at `axis`.
static Expected<Axes> getSoftmaxAxes(const NodeContext &node) {
  const bool flattens = node.getOpset() < 13;
  Expected<int64_t> axis = node.getAxis(flattens ? 1 : -1);
  if (!axis)
    return axis.takeError();
  return getAxisRange(*axis, flattens ? node[0].getRank() : *axis + 1);
}

Error importSoftmax(ArrayBuilder &b, NodeContext &node) {
  Expected<Axes> axes = getSoftmaxAxes(node);
  if (!axes)
    return axes.takeError();
  const Array powers =
      b.map({node[0], maximumAlong(b, node[0], *axes)},
            [](ArrayRef<Scalar> x) { return exp(x[0] - x[1]); });
  return node.yield(b.map({powers, sumAlong(b, powers, *axes)},
                          [](ArrayRef<Scalar> x) { return x[0] / x[1]; }));
}

Error importLogSoftmax(ArrayBuilder &b, NodeContext &node) {
  Expected<Axes> axes = getSoftmaxAxes(node);
  if (!axes)
    return axes.takeError();
  const Array largest = maximumAlong(b, node[0], *axes);
  const Array powers = b.map(
      {node[0], largest}, [](ArrayRef<Scalar> x) { return exp(x[0] - x[1]); });
  const Array logarithm = b.map(sumAlong(b, powers, *axes),
                                [](ArrayRef<Scalar> x) { return log(x[0]); });
  return node.yield(
      b.map({node[0], largest, logarithm},
            [](ArrayRef<Scalar> x) { return x[0] - x[1] - x[2]; }));
}

} // namespace hilt::onnx_import
