#include "compiler/Conversion/StencilToDevice/TiledLaunch.h"

#include "compiler/Conversion/StencilToDevice/Elementwise.h"

using namespace mlir;

namespace hilt::halo {
namespace {

using device::PipelineOp;
using stencil::Box;
using stencil::Point;

/// Loads and stores each spread their copies over half of the channels.
constexpr unsigned ChannelsEachWay = regmap::NumDmaChannels / 2;

/// The first axis on which `shape` has several points.
size_t getPartAxis(ArrayRef<int64_t> shape) {
  size_t axis = 0;
  while (axis + 1 < shape.size() && shape[axis] == 1)
    ++axis;
  return axis;
}

/// Part `number` of `parts` of a box that is never larger than `shape`.
TileBox getPart(TileBox box, ArrayRef<int64_t> shape, Index number,
                int64_t parts) {
  if (parts == 1)
    return box;
  size_t axis = getPartAxis(shape);
  Index first = box.lower[axis];
  box.clip(axis, first + getPartBegin(number, shape[axis], parts),
           first + getPartBegin(number + 1, shape[axis], parts));
  return box;
}

class TiledLaunch {
public:
  explicit TiledLaunch(const Tiling &tiling);

  void build();

private:
  int64_t countParts(unsigned number) const;
  /// Moves into a region of the pipeline, and finds the block of its item.
  void enter(Region &region);
  /// Moves into code that runs if `part` is from 0 to below `count`.
  void enterSlices(Index part, int64_t count);
  void buildLoads();
  void buildApplies();
  /// `part` counts from the first slice of that apply.
  void buildSum(unsigned number, WeightedSum sum, Index part);
  void buildOther(unsigned number, Index part);
  void buildStores();
  /// The views of this slice's part of `range`: in global memory, and in the
  /// buffer.
  std::pair<Value, Value> viewSlice(unsigned number, const Box &reach,
                                    const Box &range);
  Placement place(unsigned number);
  Input read(const ApplyUsage &apply, const Tap &tap, const TileBox &points);

  const Tiling &tiling;
  const TilingResources &resources;
  const GroupUsage &usage;
  const Reaches &reaches;
  ImplicitLocOpBuilder builder;
  int64_t rows;
  int64_t columns;
  /// The slices in which each apply is computed. They follow each other.
  SmallVector<int64_t> parts;

  /// The number of the tile's first block.
  Value firstBlock;
  std::optional<PipelineOp::Stage> stage;
  TileBox block;
};

TiledLaunch::TiledLaunch(const Tiling &tiling)
    : tiling(tiling), resources(tiling.getResources()),
      usage(tiling.getUsage()), reaches(tiling.getReaches()),
      builder(usage.applies.back().op->getLoc(), usage.applies.back().op),
      rows(std::min(resources.rows, tiling.getNumBlocks())),
      columns(std::min(resources.columns,
                       llvm::divideCeilSigned(tiling.getNumBlocks(), rows))) {
  for (unsigned number = 0; number < usage.applies.size(); ++number)
    parts.push_back(resources.doubleBuffer ? countParts(number) : 1);
}

/// While the core issues the runs of a slice, the vector unit has only what its
/// queue holds. So slices are as short as they can be without starving the
/// core.
int64_t TiledLaunch::countParts(unsigned number) const {
  constexpr double CyclesPerSlice = 800;
  constexpr double CyclesPerPass = 100;
  const ApplyUsage &apply = usage.applies[number];
  Point shape = tiling.getShape(reaches.applies[number], apply.range);
  double most = tiling.estimateApply(number) / CyclesPerSlice;
  if (apply.isSum)
    most = std::min(most, static_cast<double>(apply.reads.size()));
  else
    most = std::min({most, resources.estimatePass(shape) / CyclesPerPass,
                     static_cast<double>(shape[getPartAxis(shape)])});
  return std::max<int64_t>(static_cast<int64_t>(most), 1);
}

void TiledLaunch::enter(Region &region) {
  builder.setInsertionPointToStart(&region.front());
  stage.emplace(region);
  Index number = Index(builder, stage->item) * (rows * columns) +
                 Index(builder, firstBlock);
  const Point &counts = tiling.getCounts();
  block = {};
  for (auto [axis, count] : llvm::enumerate(counts)) {
    AxisCuts cuts{.lower = reaches.domain.lower[axis],
                  .size = reaches.domain.getSize(axis),
                  .cells = count};
    int64_t inner = llvm::product_of(ArrayRef(counts).drop_front(axis + 1));
    Index position = number / inner % count;
    block.lower.push_back(cuts.getCut(position));
    block.upper.push_back(cuts.getCut(position + 1));
  }
}

Placement TiledLaunch::place(unsigned number) {
  const FieldUsage &field = usage.fields[number];
  TileBox held = block.grow(reaches.fields[number]).intersect(field.window);
  return {stage->buffers[number], held.project(field.axes).lower};
}

std::pair<Value, Value>
TiledLaunch::viewSlice(unsigned number, const Box &reach, const Box &range) {
  const FieldUsage &field = usage.fields[number];
  Point shape = tiling.getShape(reach, range);
  TileBox points = getPart(
      block.grow(reach).intersect(range).project(field.axes),
      project(shape, field.axes), {builder, stage->slice}, llvm::sum_of(parts));
  Value global = Placement::ofField(builder, field.field).view(builder, points);
  return {global, place(number).view(builder, points)};
}

void TiledLaunch::buildLoads() {
  unsigned copies = 0;
  for (auto [number, field] : llvm::enumerate(usage.fields)) {
    if (!field.load)
      continue;
    auto [global, local] =
        viewSlice(number, reaches.fields[number], *field.load);
    device::CopyOp::create(builder, global, local, copies++ % ChannelsEachWay);
  }
}

void TiledLaunch::buildStores() {
  unsigned copies = 0;
  for (auto [number, field] : llvm::enumerate(usage.fields)) {
    for (const FieldUsage::Store &store : field.stores) {
      auto [global, local] =
          viewSlice(number, Reaches::getOwnPoint(usage.getRank()), store.range);
      device::CopyOp::create(builder, local, global,
                             ChannelsEachWay + copies++ % ChannelsEachWay);
    }
  }
}

Input TiledLaunch::read(const ApplyUsage &apply, const Tap &tap,
                        const TileBox &points) {
  const auto *found =
      llvm::find_if(apply.reads, [&](const ApplyUsage::Read &read) {
        const FieldUsage &field = usage.fields[read.field];
        return tap == Tap{field.field, field.axes, read.offset};
      });
  return Input::of(builder, tap, place(found->field), points);
}

void TiledLaunch::enterSlices(Index part, int64_t count) {
  if (count == llvm::sum_of(parts))
    return;
  auto ifDue = scf::IfOp::create(builder, part.isWithin({builder, count}));
  builder.setInsertionPointToStart(ifDue.thenBlock());
}

/// Each slice adds some of the terms, with the output as the accumulator.
void TiledLaunch::buildSum(unsigned number, WeightedSum sum, Index part) {
  const ApplyUsage &apply = usage.applies[number];
  TileBox points = block.grow(reaches.applies[number]).intersect(apply.range);
  Value output = place(apply.writes.front()).view(builder, points);
  sum.hoist(builder, apply.op);
  auto getFirstTerm = [&](int64_t slice) {
    return sum.terms.begin() +
           getPartBegin(slice, std::ssize(sum.terms), parts[number]);
  };
  for (int64_t slice = 0; slice < parts[number]; ++slice) {
    OpBuilder::InsertionGuard guard(builder);
    enterSlices(part - slice, 1);
    for (const WeightedSum::Term &term :
         llvm::make_range(getFirstTerm(slice), getFirstTerm(slice + 1)))
      buildTerm(builder, term.weight, read(apply, term.tap, points), output,
                std::exchange(sum.bias, nullptr));
  }
}

/// Each slice computes the whole body on some of the points.
void TiledLaunch::buildOther(unsigned number, Index part) {
  const ApplyUsage &apply = usage.applies[number];
  const Box &reach = reaches.applies[number];
  TileBox points =
      getPart(block.grow(reach).intersect(apply.range),
              tiling.getShape(reach, apply.range), part, parts[number]);
  auto inputs = llvm::map_to_vector<0>(getTaps(apply.op), [&](const Tap &tap) {
    return read(apply, tap, points);
  });
  auto outputs = llvm::map_to_vector(apply.writes, [&](unsigned field) {
    return place(field).view(builder, points);
  });
  buildBody(builder, apply.op, inputs, outputs, points.lower);
}

void TiledLaunch::buildApplies() {
  int64_t firstSlice = 0;
  for (auto [number, apply] : llvm::enumerate(usage.applies)) {
    OpBuilder::InsertionGuard guard(builder);
    Index part = Index(builder, stage->slice) - firstSlice;
    firstSlice += parts[number];
    enterSlices(part, parts[number]);
    if (auto sum = apply.isSum ? WeightedSum::match(apply.op) : std::nullopt)
      buildSum(number, std::move(*sum), part);
    else
      buildOther(number, part);
  }
}

void TiledLaunch::build() {
  auto launch = device::LaunchOp::create(builder, columns, rows);
  builder.setInsertionPointToStart(launch.getBody());
  Index first =
      Index(builder, launch.getX()) * rows + Index(builder, launch.getY());
  firstBlock = first.getValue();
  Index left = Index(builder, tiling.getNumBlocks()) - first;

  SmallVector<Type> buffers;
  for (auto [field, reach] : llvm::zip_equal(usage.fields, reaches.fields))
    buffers.push_back(device::getScratchpadType(
        project(tiling.getShape(reach, field.window), field.axes),
        field.getElementType()));
  auto pipeline =
      PipelineOp::create(builder, left.ceilDiv(rows * columns).getValue(),
                         llvm::sum_of(parts), resources.doubleBuffer, buffers);
  enter(pipeline.getLoad());
  buildLoads();
  enter(pipeline.getCompute());
  buildApplies();
  enter(pipeline.getStore());
  buildStores();
}

} // namespace

void buildTiledLaunch(const Tiling &tiling) { TiledLaunch(tiling).build(); }

} // namespace hilt::halo
