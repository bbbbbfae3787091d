#include "compiler/Conversion/SparseToDevice/Staging.h"

#include "compiler/Conversion/Utils/Views.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"

using namespace mlir;
using hilt::device::StridedView;

namespace hilt::sparse {

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

static void addAxes(ImplicitLocOpBuilder &builder, StridedView &view,
                    ArrayRef<Axis> axes) {
  for (const Axis &axis : axes) {
    view.sizes.emplace_back(builder, axis.size);
    view.strides.emplace_back(builder, axis.stride);
  }
}

Value Blocks::view(ImplicitLocOpBuilder &builder) const {
  // A single position may have any stride, and a target's must not be 0.
  const int64_t step = stride == 0 && count.getConstant() == 1 ? 1 : stride;
  StridedView view{operand->buffer, offset, {count}, {{builder, step}}};
  addAxes(builder, view, operand->loops);
  return view.build(builder);
}

Value Blocks::broadcast(ImplicitLocOpBuilder &builder,
                        ArrayRef<int64_t> sizes) const {
  StridedView view{operand->buffer, offset, {count}, {{builder, stride}}};
  for (auto [loop, size] : llvm::enumerate(sizes))
    addAxes(builder, view, Axis{0, size, operand->getLoopStride(loop)});
  return view.build(builder);
}

static StridedView getTable(ImplicitLocOpBuilder &builder,
                            const Operand &operand, Index offset) {
  StridedView view{operand.buffer, offset, {}, {}};
  addAxes(builder, view, operand.coordinates);
  addAxes(builder, view, operand.loops);
  return view;
}

Value viewTable(ImplicitLocOpBuilder &builder, const Operand &operand,
                Index offset, unsigned axis, std::optional<Index> size) {
  StridedView view = getTable(builder, operand, offset);
  if (size)
    view.sizes[axis] = *size;
  return view.build(builder);
}

Operand allocateBlocks(ImplicitLocOpBuilder &builder, ArrayRef<Axis> loops,
                       Type element, int64_t positions) {
  Operand blocks{.positionStride = 1, .loops = llvm::to_vector<2>(loops)};
  for (Axis &axis : llvm::reverse(blocks.loops))
    axis.stride =
        std::exchange(blocks.positionStride, blocks.positionStride * axis.size);
  blocks.buffer = offload::allocateScratchpad(
      builder, {positions * blocks.positionStride}, element);
  return blocks;
}

int64_t compact(Operand &operand, int64_t positions) {
  Axis along{0, positions,
             operand.positionStride != 0 ? operand.positionStride : INT64_MAX};
  auto axes = llvm::to_vector(llvm::make_pointer_range(
      llvm::concat<Axis>(operand.loops, operand.coordinates)));
  if (positions > 0)
    axes.push_back(&along);
  llvm::sort(axes, [](const Axis *a, const Axis *b) {
    return std::tie(a->stride, a->size) < std::tie(b->stride, b->size);
  });
  int64_t elements = 1;
  for (Axis *axis : axes)
    axis->stride = std::exchange(elements, elements * axis->size);
  operand.offset = 0;
  operand.positionStride = positions > 0 ? along.stride : 0;
  return elements;
}

//===----------------------------------------------------------------------===//
// Chunks
//===----------------------------------------------------------------------===//

StagedOperand::StagedOperand(LaunchBuilder &builder, const Levels &levels,
                             const Plan &plan, const Operand &operand,
                             Index shift, Staging staging, int64_t copies)
    : builder(&builder), levels(&levels), global(operand), local(operand),
      shift(shift + operand.offset), staging(staging), copies(copies) {
  if (staging == Staging::Streamed)
    global.coordinates.clear();
  if (staging != Staging::Resident)
    local.coordinates.clear();
  elements = compact(local, staging == Staging::Resident
                                ? 0
                                : plan.getCapacity(operand.level.value_or(0)));
  local.buffer = offload::allocateScratchpad(builder, {elements * copies},
                                             operand.getElementType());
}

static Index getOffset(const Operand &operand, const Point &point,
                       Index offset) {
  for (const Axis &axis : operand.coordinates)
    offset = offset + point.coordinates[axis.number] * axis.stride;
  return offset;
}

Blocks StagedOperand::slice(const Chunk &chunk, Index first,
                            Index count) const {
  return {&local,
          chunk.number % copies * elements + first * local.positionStride,
          count, local.positionStride};
}

Blocks StagedOperand::at(const Chunk &chunk, const Point &point) const {
  const Index one(*builder, 1);
  if (staging == Staging::Resident)
    return {&local, getOffset(local, point, {*builder, 0}), one, 0};
  const unsigned level = local.level.value_or(0);
  return slice(chunk, point.positions[level] - chunk.begin[level], one);
}

Blocks StagedOperand::atGlobal(const Point &point) const {
  const Index position = point.positions[global.level.value_or(0)];
  return {&global,
          getOffset(global, point, shift + position * global.positionStride),
          {*builder, 1},
          global.positionStride};
}

void StagedOperand::forEachRun(const Chunk &chunk, Extent extent,
                               function_ref<void(Blocks, Blocks)> visit) const {
  const unsigned level = global.level.value_or(0);
  if (staging == Staging::Fetched)
    return levels->walk(
        chunk, levels->getFirstLevel(global), level, extent,
        [&](const Point &point) { visit(atGlobal(point), at(chunk, point)); });
  Blocks all = atGlobal({chunk.begin, {}});
  all.count = levels->count(chunk, level, extent);
  visit(all, slice(chunk, {*builder, 0}, all.count));
}

void StagedOperand::load(const Chunk &chunk, Extent extent,
                         Value source) const {
  Operand other = global;
  other.buffer = source ? source : global.buffer;
  forEachRun(chunk, extent, [&](Blocks from, Blocks to) {
    from.operand = &other;
    Value view = from.view(*builder);
    device::CopyOp::create(*builder, view, to.view(*builder),
                           staging == Staging::Fetched ? FetchChannel
                                                       : offload::LoadChannel);
  });
}

void StagedOperand::store(const Chunk &chunk) const {
  forEachRun(chunk, Extent::Finished, [&](Blocks to, Blocks from) {
    Value view = from.view(*builder);
    device::CopyOp::create(*builder, view, to.view(*builder),
                           offload::StoreChannel);
  });
}

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

std::optional<unsigned> StagedOperand::getSharedAxis() const {
  // Every tile reads a smaller table itself.
  constexpr int64_t LeastSharedElements = 64;
  const auto axes =
      llvm::to_vector(llvm::concat<const Axis>(local.coordinates, local.loops));
  if (builder->getNumTiles() == 1 || elements < LeastSharedElements)
    return std::nullopt;
  return llvm::max_element(axes,
                           [](Axis a, Axis b) { return a.stride < b.stride; }) -
         axes.begin();
}

Value StagedOperand::viewShare(const Operand &operand, Index offset) const {
  StridedView view = getTable(*builder, operand, offset);
  if (const std::optional<unsigned> axis = getSharedAxis()) {
    Index &size = view.sizes[*axis];
    const Index share = size.ceilDiv(builder->getNumTiles());
    const Index first = min(builder->getTile() * share, size);
    view.offset = view.offset + first * view.strides[*axis];
    size = min(size - first, share);
  }
  return view.build(*builder);
}

void StagedOperand::loadShare() const {
  Value source = viewShare(global, shift);
  device::CopyOp::create(*builder, source, viewShare(local, {*builder, 0}),
                         FetchChannel);
}

int64_t StagedOperand::spreadShare(unsigned event) const {
  if (!getSharedAxis())
    return 0;
  Value share = viewShare(local, {*builder, 0});
  device::CopyOp::create(*builder, share, share, PeerChannel,
                         builder->getAllTiles(), event);
  return elements * device::getElementBytes(share.getType());
}

} // namespace hilt::sparse
