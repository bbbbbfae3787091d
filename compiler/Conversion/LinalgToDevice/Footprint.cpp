#include "compiler/Conversion/LinalgToDevice/Footprint.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::offload {

/// A run takes at least one flit, which has room for this many bytes.
constexpr int64_t LongestGapBytes = 16;

Layout Layout::pack(ArrayRef<int64_t> shape, ArrayRef<unsigned> order) {
  Layout layout{.strides = SmallVector<int64_t>(shape.size(), 0)};
  for (const unsigned loop : llvm::reverse(order)) {
    if (shape[loop] > 1)
      layout.strides[loop] = layout.elements;
    layout.elements = countPoints({layout.elements, shape[loop]});
  }
  return layout;
}

Footprint Footprint::forReading(ArrayRef<Loop> loops, ArrayRef<int64_t> shape,
                                unsigned operand, int64_t elementBytes) {
  return {loops, shape, operand, LongestGapBytes / elementBytes};
}

Footprint Footprint::withoutGaps(ArrayRef<Loop> loops, ArrayRef<int64_t> shape,
                                 unsigned operand) {
  return {loops, shape, operand, std::nullopt};
}

/// Takes the loops by rising stride. Each joins the latest axis if its step
/// along that axis lands within it or just past it, and otherwise starts one.
Footprint::Footprint(ArrayRef<Loop> loops, ArrayRef<int64_t> shape,
                     unsigned operand, std::optional<int64_t> longestGap)
    : loops(loops), operand(operand), axes{Axis{.pitch = 1}} {
  constexpr int64_t Irregular = INT64_MAX;
  SmallVector<std::pair<int64_t, unsigned>> order;
  for (auto [position, loop] : llvm::enumerate(loops)) {
    const int64_t stride = loop.strides[operand].getConstant().value_or(-1);
    if (shape[position] > 1 && stride != 0)
      order.emplace_back(stride > 0 ? stride : Irregular, position);
  }
  // Among irregular strides, an inner loop's is likely the shorter.
  llvm::sort(order, [](const auto &a, const auto &b) {
    return std::tie(a.first, b.second) < std::tie(b.first, a.second);
  });

  auto canJoin = [&](const Axis &axis, int64_t step) {
    if (longestGap)
      return step <= axis.extent + (axis.pitch == 1 ? *longestGap : 0);
    // A box that is cut short would leave gaps between its rows.
    return step == axis.extent &&
           llvm::all_of(llvm::make_first_range(axis.steps), [&](unsigned loop) {
             return loops[loop].size.getConstant() == shape[loop];
           });
  };
  for (auto [stride, loop] : order) {
    const std::optional<int64_t> pitch = axes.back().pitch;
    int64_t step = 1;
    if (stride == Irregular)
      axes.emplace_back();
    else if (pitch && stride % *pitch == 0 &&
             canJoin(axes.back(), stride / *pitch))
      step = stride / *pitch;
    else
      axes.push_back({.pitch = stride});
    axes.back().extent += (shape[loop] - 1) * step;
    axes.back().steps.emplace_back(loop, step);
  }

  layout.strides.assign(loops.size(), 0);
  for (const Axis &axis : axes) {
    for (auto [loop, step] : axis.steps)
      layout.strides[loop] = step * layout.elements;
    layout.elements = countPoints({layout.elements, axis.extent});
  }
}

SmallVector<Index> Footprint::getSizes(ImplicitLocOpBuilder &builder,
                                       ArrayRef<Span> box) const {
  return llvm::map_to_vector(llvm::reverse(axes), [&](const Axis &axis) {
    Index size(builder, 1);
    for (auto [loop, step] : axis.steps)
      size = size + (box[loop].size - 1) * step;
    return size;
  });
}

Value Footprint::viewGlobal(ImplicitLocOpBuilder &builder, const Cursor &origin,
                            ArrayRef<Span> box) const {
  Index offset(builder, 0);
  for (auto [loop, span] : llvm::zip_equal(loops, box))
    offset = offset + span.first * loop.strides[operand];
  const auto strides =
      llvm::map_to_vector(llvm::reverse(axes), [&](const Axis &axis) {
        return axis.pitch ? Index(builder, *axis.pitch)
                          : loops[axis.steps.front().first].strides[operand];
      });
  return origin.view(operand, offset, getSizes(builder, box), strides);
}

Value Footprint::viewLocal(ImplicitLocOpBuilder &builder, Value buffer,
                           Index offset, ArrayRef<Span> box) const {
  SmallVector<OpFoldResult> strides;
  int64_t stride = 1;
  for (const Axis &axis : axes) {
    strides.insert(strides.begin(), builder.getIndexAttr(stride));
    stride *= axis.extent;
  }
  return memref::ReinterpretCastOp::create(builder, buffer, offset.getMixed(),
                                           getMixed(getSizes(builder, box)),
                                           strides);
}

} // namespace hilt::offload
