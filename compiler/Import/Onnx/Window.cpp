#include "compiler/Import/Onnx/Window.h"

namespace hilt::onnx_import {

static Axes getChannelsLast(int64_t rank) {
  Axes order = getAxisRange(0, rank);
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return order;
}

Array toChannelsLast(ArrayBuilder &b, const Array &x) {
  return b.dense(x.transpose(getChannelsLast(x.getRank())));
}

Array fromChannelsLast(const Array &x) {
  return x.untranspose(getChannelsLast(x.getRank()));
}

static Error checkList(const NodeContext &node, StringRef name,
                       ArrayRef<int64_t> list, size_t length, int64_t least) {
  if (list.size() != length || llvm::any_of(list, [&](int64_t entry) {
        return entry < least || entry > MaxElements;
      }))
    return node.fail("{0} is {1}, but must have {2} entries from {3} to {4}",
                     name, formatList(list), length, least, MaxElements);
  return Error::success();
}

Expected<Window> Window::get(const NodeContext &node,
                             ArrayRef<int64_t> kernel) {
  const ArrayRef<int64_t> sizes = ArrayRef(node[0].shape).drop_front(2);
  const size_t rank = sizes.size();
  Window window{.kernel = Shape(kernel),
                .strides = node.get("strides", Shape(rank, 1)),
                .dilations = node.get("dilations", Shape(rank, 1))};
  const Shape pads = node.get("pads", Shape(2 * rank, 0));
  if (Error error = checkList(node, "kernel_shape", kernel, rank, 1))
    return error;
  if (Error error = checkList(node, "strides", window.strides, rank, 1))
    return error;
  if (Error error = checkList(node, "dilations", window.dilations, rank, 1))
    return error;
  if (Error error = checkList(node, "pads", pads, 2 * rank, 0))
    return error;
  const auto mode = node.get<std::string>("auto_pad", "");
  const bool isSame = mode == "SAME_UPPER" || mode == "SAME_LOWER";
  if (!isSame && mode != "VALID" && mode != "NOTSET" && !mode.empty())
    return node.fail("auto_pad {0} is not supported", quote(mode));

  for (auto [axis, size, stride] : llvm::enumerate(sizes, window.strides)) {
    const int64_t span = (kernel[axis] - 1) * window.dilations[axis] + 1;
    int64_t before = pads[axis], after = pads[rank + axis];
    if (isSame) {
      const int64_t reach =
          (llvm::divideCeilSigned(size, stride) - 1) * stride + span;
      const int64_t total = std::max<int64_t>(0, reach - size);
      before = mode == "SAME_UPPER" ? total / 2 : total - total / 2;
      after = total - before;
    } else if (mode == "VALID") {
      before = after = 0;
    }

    const int64_t room = size + before + after - span;
    int64_t count = llvm::divideFloorSigned(room, stride) + 1;
    if (node.getInt("ceil_mode", 0)) {
      count = llvm::divideCeilSigned(room, stride) + 1;
      // The last window may not start behind the input.
      if ((count - 1) * stride >= size + before)
        --count;
    }
    if (count < 1)
      return node.fail("the window spans {0} elements along axis {1}, which "
                       "has only {2} with its padding",
                       span, axis + 2, room + span);
    window.before.push_back(before);
    window.after.push_back(after);
    window.overhang.push_back(
        std::max<int64_t>(0, (count - 1) * stride - room));
    window.output.push_back(count);
  }
  return window;
}

Shape Window::getResultShape(int64_t batch, ArrayRef<int64_t> channels) const {
  Shape shape{batch};
  shape.append(output);
  llvm::append_range(shape, channels);
  return shape;
}

Array Window::pad(ArrayBuilder &b, const Array &x, const Array &value) const {
  Shape low(x.getRank(), 0), high = low;
  for (int64_t axis : llvm::seq(getRank())) {
    low[axis + 1] = before[axis];
    high[axis + 1] = after[axis] + overhang[axis];
  }
  return b.pad(x, low, high, value);
}

Subscripts Window::getSubscripts(ArrayBuilder &b, int64_t firstTap) const {
  Subscripts subscripts = b.getLoops(0, getRank() + 1);
  for (auto [axis, tap] :
       llvm::enumerate(b.getLoops(firstTap, firstTap + getRank())))
    subscripts[axis + 1] =
        subscripts[axis + 1] * strides[axis] + tap * dilations[axis];
  return subscripts;
}

} // namespace hilt::onnx_import
