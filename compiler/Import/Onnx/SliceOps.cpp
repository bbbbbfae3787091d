// Slice, Split, Concat, Pad and Gather.

#include "compiler/Import/Onnx/Quantized.h"

namespace hilt::onnx_import {

//===----------------------------------------------------------------------===//
// Slice and Split
//===----------------------------------------------------------------------===//

static Progression clampRange(int64_t start, int64_t end, int64_t step,
                              int64_t size) {
  if (size == 0)
    return {0, 0};
  const bool backwards = step < 0;
  const int64_t last = backwards ? size - 1 : size;
  start = std::clamp<int64_t>(start < 0 ? start + size : start, 0, last);
  end =
      std::clamp<int64_t>(end < 0 ? end + size : end, backwards ? -1 : 0, last);
  step = std::clamp(step, -size, size);
  return {start,
          std::max<int64_t>(0, llvm::divideCeilSigned(end - start, step)),
          step};
}

Error importSlice(ArrayBuilder &b, NodeContext &node) {
  const Array &x = node[0];
  const Shape starts = *node.getList("starts", 1);
  const Shape ends = *node.getList("ends", 2);
  const size_t count = starts.size();
  const Shape steps = node.getList("steps", 4).value_or(Shape(count, 1));
  Expected<Axes> axes = node.resolveAxes(
      node.getList("axes", 3).value_or(getAxisRange(0, count)), x.getRank());
  if (!axes)
    return axes.takeError();
  if (ends.size() != count || axes->size() != count || steps.size() != count)
    return node.fail("has {0} starts, {1} ends, {2} axes and {3} steps", count,
                     ends.size(), axes->size(), steps.size());
  if (llvm::is_contained(steps, 0))
    return node.fail("a step is 0");

  SmallVector<Progression> ranges = getWholeRanges(x.shape);
  for (auto [axis, start, end, step] : llvm::zip(*axes, starts, ends, steps))
    ranges[axis] = clampRange(start, end, step, x.shape[axis]);
  return node.yield(moveElements(
      b, x, [&](const Array &values) { return b.slice(values, ranges); }));
}

static Expected<Shape> getSplitSizes(const NodeContext &node, int64_t total) {
  const int64_t count = node.getNumOutputs();
  const auto *stated = node.find<int64_t>("num_outputs");
  if (stated && *stated != count)
    return node.fail("num_outputs is {0}, but there are {1} outputs", *stated,
                     count);

  Shape sizes = node.getList("split", 1).value_or(Shape());
  if (sizes.empty()) {
    // Only num_outputs allows a last part that is smaller.
    sizes.assign(count, llvm::divideCeil(total, count));
    sizes.back() -= sizes[0] * count - total;
    if (sizes.back() < 0 || (!stated && total % count != 0))
      return node.fail("cannot split size {0} into {1} equal parts", total,
                       count);
  }
  auto fits = [&](int64_t size) { return size >= 0 && size <= total; };
  if (std::ssize(sizes) != count || !llvm::all_of(sizes, fits) ||
      llvm::sum_of(sizes) != total)
    return node.fail("cannot split size {0} into {1} parts of sizes {2}", total,
                     count, formatList(sizes));
  return sizes;
}

Error importSplit(ArrayBuilder &b, NodeContext &node) {
  Expected<int64_t> axis = node.getAxis(0);
  if (!axis)
    return axis.takeError();
  Expected<Shape> sizes = getSplitSizes(node, node[0].shape[*axis]);
  if (!sizes)
    return sizes.takeError();

  SmallVector<Array> parts;
  int64_t first = 0;
  for (int64_t size : *sizes) {
    parts.push_back(moveElements(b, node[0], [&](const Array &values) {
      return b.slice(values, *axis, {first, size});
    }));
    first += size;
  }
  return node.yield(parts);
}

//===----------------------------------------------------------------------===//
// Concat
//===----------------------------------------------------------------------===//

Error importConcat(ArrayBuilder &b, NodeContext &node) {
  Expected<int64_t> axis = node.getAxis(0);
  if (!axis)
    return axis.takeError();

  const Quantized *shared = getUniformOrigin(node[0]);
  for (const Array *part : node.getInputs()) {
    Shape expected = node[0].shape;
    if (part->getRank() == node[0].getRank())
      expected[*axis] = part->shape[*axis];
    if (part->shape != expected)
      return node.fail("cannot join {0} and {1} along axis {2}",
                       formatList(node[0].shape), formatList(part->shape),
                       *axis);
    const Quantized *origin = getUniformOrigin(*part);
    if (shared && (!origin || !isSameQuantization(*shared, *origin)))
      shared = nullptr;
  }

  const Array joined = b.concat(
      llvm::map_to_vector(node.getInputs(),
                          [&](const Array *part) {
                            return shared ? part->origin->values : *part;
                          }),
      *axis);
  return node.yield(shared ? dequantizeLike(b, joined, *shared) : joined);
}

//===----------------------------------------------------------------------===//
// Pad
//===----------------------------------------------------------------------===//

/// `count` elements from position `first` of the endless repetition of
/// `period` along `axis`.
static Array repeatAlong(ArrayBuilder &b, const Array &period, int64_t axis,
                         int64_t first, int64_t count) {
  const int64_t size = period.shape[axis];
  first = llvm::mod(first, size);
  const int64_t copies = llvm::divideCeil(first + count, size);
  return b.slice(copies > 1 ? b.repeat(period, axis, copies, 1) : period, axis,
                 {first, count});
}

/// What a mode other than "constant" puts at `count` positions from `first`,
/// which are all on one side of `x`.
static Array getMargin(ArrayBuilder &b, const Array &x, StringRef mode,
                       int64_t axis, int64_t first, int64_t count) {
  const int64_t size = x.shape[axis];
  if (mode == "wrap" || size == 1)
    return repeatAlong(b, x, axis, first, count);
  if (mode == "edge")
    return b.repeat(b.slice(x, axis, {first < 0 ? 0 : size - 1, 1}), axis,
                    count, 1);
  if (count < size)
    return b.slice(x, axis, {first < 0 ? -first : size - 2, count, -1});
  const Array mirrored = b.slice(x, axis, {size - 2, size - 2, -1});
  return repeatAlong(b, b.concat({x, mirrored}, axis), axis, first, count);
}

namespace {
/// What is left of the input, and the margins around that.
struct Padding {
  SmallVector<Progression> kept;
  Shape before, after;
};
} // namespace

static Expected<Padding> getPadding(const NodeContext &node) {
  const Array &x = node[0];
  Expected<Axes> axes = node.resolveAxes(
      node.getList("axes", 3).value_or(getAxisRange(0, x.getRank())),
      x.getRank());
  if (!axes)
    return axes.takeError();
  const Shape pads = *node.getList("pads", 1);
  if (pads.size() != 2 * axes->size())
    return node.fail("has {0} pads for {1} axes", pads.size(), axes->size());

  const Shape none(x.getRank(), 0);
  Padding padding{getWholeRanges(x.shape), none, none};
  for (auto [index, axis] : llvm::enumerate(*axes)) {
    const int64_t low = pads[index], high = pads[index + axes->size()];
    const int64_t size = x.shape[axis];
    if (!llvm::isInt<32>(low) || !llvm::isInt<32>(high) ||
        size + low + high < 0)
      return node.fail("cannot pad size {0} by {1} and {2}", size, low, high);
    // A negative pad crops, and may reach into the opposite margin.
    const int64_t total = size + low + high;
    const int64_t first = std::clamp<int64_t>(-low, 0, size);
    const int64_t count = std::clamp(size + high, first, size) - first;
    padding.kept[axis] = {first, count};
    padding.before[axis] = std::clamp<int64_t>(low, 0, total);
    padding.after[axis] = total - count - padding.before[axis];
  }
  return padding;
}

static Error padWithValue(ArrayBuilder &b, NodeContext &node,
                          const Padding &padding) {
  if (Error error = node.checkScalar(2, "constant_value"))
    return error;
  const Array &x = node[0];
  const Array value =
      node.findInput(2)
          ? node[2]
          : Array::get(Scalar::getReal(ElementType::F32, node.get("value", 0.f))
                           .to(x.element));
  auto pad = [&](const Array &values, const Array &filler) {
    return b.pad(b.slice(values, padding.kept), padding.before, padding.after,
                 filler);
  };
  if (const Quantized *origin = getUniformOrigin(x);
      origin && value.isConstant() && value[0].is(0))
    return node.yield(
        dequantizeLike(b, pad(origin->values, origin->zeroPoint), *origin));
  return node.yield(pad(x, value));
}

Error importPad(ArrayBuilder &b, NodeContext &node) {
  Expected<Padding> padding = getPadding(node);
  if (!padding)
    return padding.takeError();
  const auto mode = node.get<std::string>("mode", "constant");
  if (mode == "constant")
    return padWithValue(b, node, *padding);
  if (mode != "edge" && mode != "reflect" && mode != "wrap")
    return node.fail("mode {0} is not supported", quote(mode));
  for (auto [axis, kept, before, after] :
       llvm::enumerate(padding->kept, padding->before, padding->after))
    if (kept.count == 0 && before + after > 0)
      return node.fail("mode '{0}' has no elements to repeat along axis {1}",
                       mode, axis);

  return node.yield(moveElements(b, node[0], [&](const Array &values) {
    Array x = b.slice(values, padding->kept);
    for (auto [axis, before, after] :
         llvm::enumerate(padding->before, padding->after))
      if (before + after > 0)
        x = b.concat({getMargin(b, x, mode, axis, -before, before), x,
                      getMargin(b, x, mode, axis, x.shape[axis], after)},
                     axis);
    return x;
  }));
}

//===----------------------------------------------------------------------===//
// Gather
//===----------------------------------------------------------------------===//

/// Cuts row-major constant indices into progressions, or refuses one.
static Expected<SmallVector<Progression>>
findProgressions(const NodeContext &node, const Array &indices, int64_t size) {
  SmallVector<Progression> runs;
  for (int64_t position : llvm::seq(indices.getNumElements())) {
    int64_t index = indices[position].getInteger();
    if (index < -size || index >= size)
      return node.fail("index {0} is outside [-{1}, {1})", index, size);
    index = llvm::mod(index, size);

    Progression *run = runs.empty() ? nullptr : &runs.back();
    if (run && run->count == 1 && index > run->first)
      run->step = index - run->first;
    if (run && index == run->first + run->count * run->step)
      ++run->count;
    else
      runs.push_back({index, 1});
  }
  return runs;
}

Error importGather(ArrayBuilder &b, NodeContext &node) {
  // Beyond this, a loop is less code than a copy for each.
  constexpr size_t MaxSlices = 16;
  Expected<int64_t> axis = node.getAxis(0);
  if (!axis)
    return axis.takeError();
  const Array indices = b.dense(node[1]);
  const int64_t size = node[0].shape[*axis];
  if (size == 0 && indices.getNumElements() > 0)
    return node.fail("axis {0} is empty, so every index is outside it", *axis);
  SmallVector<Progression> runs;
  if (indices.isConstant())
    if (Error error = findProgressions(node, indices, size).moveInto(runs))
      return error;

  return node.yield(moveElements(b, node[0], [&](const Array &x) {
    if (runs.empty() || runs.size() > MaxSlices)
      return b.gather(x, *axis, indices);
    const SmallVector<Array> parts = llvm::map_to_vector(
        runs, [&](Progression run) { return b.slice(x, *axis, run); });
    Shape shape = x.shape;
    shape.insert(shape.erase(shape.begin() + *axis), indices.shape.begin(),
                 indices.shape.end());
    return b.reshape(b.concat(parts, *axis), shape);
  }));
}

} // namespace hilt::onnx_import
