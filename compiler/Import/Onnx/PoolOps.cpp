// MaxPool and AveragePool.

#include "compiler/Import/Onnx/Quantized.h"
#include "compiler/Import/Onnx/Window.h"

namespace hilt::onnx_import {

static Expected<Window> getPoolWindow(const NodeContext &node) {
  if (Error error = node.checkRank(0, 3))
    return error;
  return Window::get(node, *node.find<Shape>("kernel_shape"));
}

/// Pads a channels-last array, and reads it by the loops [n, output..., c,
/// kernel...].
static Access readWindows(ArrayBuilder &b, const Window &window, const Array &x,
                          const Scalar &padding) {
  const int64_t channel = window.getRank() + 1;
  Access access{window.pad(b, x, Array::get(padding)),
                window.getSubscripts(b, channel + 1)};
  access.subscripts.append(b.getLoops(channel, channel + 1));
  return access;
}

/// Reduces each window of a channels-last array, padded with `neutral`.
static Array pool(ArrayBuilder &b, const Window &window, const Array &x,
                  const Scalar &neutral, Body body) {
  return b.accumulate(window.getResultShape(x.shape.front(), x.shape.back()),
                      window.kernel, readWindows(b, window, x, neutral),
                      neutral, body);
}

//===----------------------------------------------------------------------===//
// MaxPool
//===----------------------------------------------------------------------===//

/// The row-major position in [n, c, spatial...] of the first greatest element
/// of each window. The arrays are channels-last.
static Array locateMaxima(ArrayBuilder &b, const Window &window, const Array &x,
                          const Array &maxima) {
  const Array positions =
      toChannelsLast(b, b.getPositions(fromChannelsLast(x).shape));
  const Scalar none = Scalar::getHighest(ElementType::I32);
  return b.accumulate(maxima.shape, window.kernel,
                      {readWindows(b, window, x, Scalar::getLowest(x.element)),
                       readWindows(b, window, positions, none),
                       Access{maxima, b.getLoops(0, maxima.getRank())}},
                      none, [&](ArrayRef<Scalar> e) {
                        return minimum(e[3],
                                       choose(isLess(e[0], e[2]), none, e[1]));
                      });
}

/// Reverses the order of the spatial axes in a position.
static Scalar toColumnMajor(Scalar position, ArrayRef<int64_t> spatial) {
  auto constant = [](int64_t value) {
    return Scalar::get(ElementType::I32, value);
  };
  Scalar result = constant(0);
  for (int64_t size : llvm::reverse(spatial)) {
    const Scalar outer = position / constant(size);
    const Scalar coordinate = position - outer * constant(size);
    result = coordinate + result * constant(size);
    position = outer;
  }
  return position * constant(countElements(spatial)) + result;
}

Error importMaxPool(ArrayBuilder &b, NodeContext &node) {
  Expected<Window> window = getPoolWindow(node);
  if (!window)
    return window.takeError();
  const int64_t order = node.getInt("storage_order", 0);
  if (order != 0 && order != 1)
    return node.fail("storage_order {0} is not supported", order);

  const Quantized *origin = getOrderedOrigin(node[0]);
  const Array x = toChannelsLast(b, origin ? origin->values : node[0]);
  const Array maxima =
      pool(b, *window, x, Scalar::getLowest(x.element),
           [](ArrayRef<Scalar> e) { return maximum(e[1], e[0]); });
  Array result = fromChannelsLast(maxima);
  if (origin)
    result = dequantizeLike(b, result, *origin);
  if (!node.hasOutput(1))
    return node.yield(result);

  const ArrayRef<int64_t> spatial = ArrayRef(node[0].shape).drop_front(2);
  const Array indices =
      b.map(locateMaxima(b, *window, x, maxima), [&](ArrayRef<Scalar> e) {
        return (order ? toColumnMajor(e[0], spatial) : e[0])
            .to(ElementType::I64);
      });
  return node.yield({result, fromChannelsLast(indices)});
}

//===----------------------------------------------------------------------===//
// AveragePool
//===----------------------------------------------------------------------===//

static Array sumWindows(ArrayBuilder &b, const Window &window, const Array &x) {
  return pool(b, window, x, Scalar::get(x.element, 0),
              [](ArrayRef<Scalar> e) { return e[1] + e[0]; });
}

/// How many elements each window counts along one spatial axis: the sums of a
/// row of ones. The overhang of ceil_mode never counts.
static Array countTaps(ArrayBuilder &b, const NodeContext &node,
                       const Window &window, int64_t axis) {
  const ElementType type = node[0].element;
  Window row{{window.kernel[axis]},    {window.strides[axis]},
             {window.dilations[axis]}, {window.before[axis]},
             {window.after[axis]},     {window.overhang[axis]},
             {window.output[axis]}};
  int64_t size = node[0].shape[axis + 2];
  if (node.getInt("count_include_pad", 0))
    size += std::exchange(row.before[0], 0) + std::exchange(row.after[0], 0);
  if (row.before[0] + row.after[0] + row.overhang[0] == 0)
    return Array::get(Scalar::get(type, row.kernel[0]));

  const Array counts =
      sumWindows(b, row, b.fill({1, size, 1}, Scalar::get(type, 1)));
  return b.alignTo(b.reshape(counts, row.output), axis + 1, node[0].getRank());
}

Error importAveragePool(ArrayBuilder &b, NodeContext &node) {
  Expected<Window> window = getPoolWindow(node);
  if (!window)
    return window.takeError();
  const Array sums = sumWindows(b, *window, toChannelsLast(b, node[0]));
  Array counts = countTaps(b, node, *window, 0);
  for (int64_t axis = 1; axis < window->getRank(); ++axis)
    counts = b.map({counts, countTaps(b, node, *window, axis)},
                   [](ArrayRef<Scalar> x) { return x[0] * x[1]; });
  return node.yield(fromChannelsLast(
      b.map({sums, counts}, [](ArrayRef<Scalar> x) { return x[0] / x[1]; })));
}

} // namespace hilt::onnx_import
