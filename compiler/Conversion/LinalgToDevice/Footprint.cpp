#include "compiler/Conversion/LinalgToDevice/Footprint.h"

#include "compiler/Conversion/LinalgToDevice/LaunchBuilder.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::offload {

/// A run takes at least one flit, which has room for this many bytes.
constexpr int64_t LongestGapBytes = 16;
/// What the allocator rounds a buffer up to.
constexpr int64_t SlotsAlignment = 8;

Layout Layout::pack(ArrayRef<int64_t> shape, ArrayRef<unsigned> order) {
  Layout layout{.strides = SmallVector<int64_t>(shape.size(), 0)};
  for (const unsigned loop : llvm::reverse(order)) {
    if (shape[loop] > 1)
      layout.strides[loop] = layout.elements;
    layout.elements = countPoints({layout.elements, shape[loop]});
  }
  return layout;
}

//===----------------------------------------------------------------------===//
// Footprint
//===----------------------------------------------------------------------===//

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

//===----------------------------------------------------------------------===//
// Slots
//===----------------------------------------------------------------------===//

Slots::Slots(ImplicitLocOpBuilder &builder, int64_t count, Layout layout,
             Type element)
    : builder(&builder), count(count), layout(std::move(layout)),
      buffer(memref::AllocOp::create(
          builder, device::getScratchpadType({count * this->layout.elements},
                                             element))) {}

int64_t Slots::countBytes(int64_t count, const Layout &layout,
                          int64_t elementBytes) {
  return llvm::divideCeilSigned(countPoints({count, layout.elements}) *
                                    elementBytes,
                                SlotsAlignment) *
         SlotsAlignment;
}

Value Slots::view(Index slot, ArrayRef<Span> box,
                  ArrayRef<unsigned> dimensions) const {
  SmallVector<Index> sizes;
  SmallVector<int64_t> strides;
  for (const unsigned loop : dimensions) {
    sizes.push_back(box[loop].size);
    strides.push_back(layout.strides[loop]);
  }
  return view(slot, {*builder, 0}, sizes, strides);
}

Value Slots::view(Index slot, Index offset, ArrayRef<Index> sizes,
                  ArrayRef<int64_t> strides) const {
  return memref::ReinterpretCastOp::create(
      *builder, buffer, (getOffset(slot) + offset).getMixed(), getMixed(sizes),
      getAsIndexOpFoldResult(builder->getContext(), strides));
}

void Slots::copyTo(const Slots &target, Index slot, ArrayRef<Span> box,
                   ArrayRef<unsigned> dimensions) const {
  Value source = view(slot, box, dimensions);
  linalg::CopyOp::create(*builder, source, target.view(slot, box, dimensions));
}

//===----------------------------------------------------------------------===//
// Staging
//===----------------------------------------------------------------------===//

Staging::Staging(ImplicitLocOpBuilder &builder, int64_t count,
                 const Footprint &footprint, Cursor origin, Type element)
    : Slots(builder, count, footprint.getLayout(), element), builder(builder),
      footprint(footprint), origin(std::move(origin)) {}

void Staging::load(Index slot, ArrayRef<Span> box) const {
  Value source = viewGlobal(box);
  device::CopyOp::create(builder, source, viewLocal(slot, box), LoadChannel);
}

void Staging::store(Index slot, ArrayRef<Span> box) const {
  Value source = viewLocal(slot, box);
  device::CopyOp::create(builder, source, viewGlobal(box), StoreChannel);
}

} // namespace hilt::offload
