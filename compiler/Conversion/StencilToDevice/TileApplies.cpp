// stencil-tile: runs applies block by block, out of global memory.

#include "compiler/Conversion/StencilToDevice/Elementwise.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/StencilToDevice/Tiling.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/InterleavedRange.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_STENCILTILEPASS
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

namespace {

using device::PipelineOp;
using stencil::ApplyOp;
using stencil::Box;
using stencil::Point;

/// Loads and stores each spread their copies over half of the channels.
constexpr unsigned ChannelsEachWay = regmap::NumDmaChannels / 2;

/// Part `number` of `parts`, across the first axis on which `shape`, the most
/// that the box can be, has several points.
TileBox getPart(TileBox box, ArrayRef<int64_t> shape, Index number,
                int64_t parts) {
  if (parts == 1)
    return box;
  size_t axis = 0;
  while (axis + 1 < shape.size() && shape[axis] == 1)
    ++axis;
  Index first = box.lower[axis];
  Index size = box.getSizes()[axis];
  box.lower[axis] = first + size * number / parts;
  box.upper[axis] = first + size * (number + 1) / parts;
  return box;
}

///   before: stencil.apply(%in) outs (%out) { ... }
///   after:  device.launch 4 by 4 {
///             device.pipeline %blocks_of_this_tile
///               load    { device.copy %in[block and halo] to %a }
///               compute { linalg.generic ins(views of %a) outs(%b) }
///               store   { device.copy %b to %out[block] }
///           }
class TiledLaunch {
public:
  TiledLaunch(const Tiling &tiling, const TilingResources &resources);

  void build();

private:
  /// Moves into a region of the pipeline, and finds the block of its item.
  void enter(Region &region);
  void buildLoads();
  void buildApplies();
  void buildApply(const ApplyUsage &apply, const TileBox &points);
  void buildStores();
  /// The views of this slice's part of `range`: in global memory, and in the
  /// buffer.
  std::pair<Value, Value> viewSlice(unsigned field, const Box &reach,
                                    const Box &range);
  Placement place(unsigned field);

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

TiledLaunch::TiledLaunch(const Tiling &tiling, const TilingResources &resources)
    : tiling(tiling), resources(resources), usage(tiling.getUsage()),
      reaches(tiling.getReaches()),
      builder(usage.applies.back().op->getLoc(), usage.applies.back().op),
      rows(std::min(resources.rows, tiling.getNumBlocks())),
      columns(std::min(resources.columns,
                       llvm::divideCeilSigned(tiling.getNumBlocks(), rows))) {
  // Shorter slices would leave the core no time to issue their descriptors.
  constexpr double CyclesPerPass = 200;
  constexpr int64_t MaxParts = 256;
  for (auto [number, apply] : llvm::enumerate(usage.applies)) {
    Point shape = tiling.getShape(reaches.applies[number], apply.range);
    auto *length = llvm::find_if(shape, [](int64_t size) { return size > 1; });
    auto wanted =
        static_cast<int64_t>(resources.estimatePass(shape) / CyclesPerPass);
    parts.push_back(
        resources.doubleBuffer && length != shape.end()
            ? std::clamp<int64_t>(wanted, 1, std::min(*length, MaxParts))
            : 1);
  }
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

void TiledLaunch::buildApply(const ApplyUsage &apply, const TileBox &points) {
  auto read = [&](const Tap &tap) {
    return Input::of(builder, tap, place(usage.find(tap.field, tap.axes)),
                     points);
  };
  auto outputs = llvm::map_to_vector(apply.writes, [&](unsigned field) {
    return place(field).view(builder, points);
  });
  std::optional<WeightedSum> sum =
      apply.isSum ? WeightedSum::match(apply.op) : std::nullopt;
  if (!sum) {
    auto inputs = llvm::map_to_vector<0>(getTaps(apply.op), read);
    return buildBody(builder, apply.op, inputs, outputs, points.lower);
  }
  // With the output as its accumulator, a sum needs no temporaries.
  sum->hoist(builder, apply.op);
  for (const WeightedSum::Term &term : sum->terms)
    buildTerm(builder, term.weight, read(term.tap), outputs.front(),
              std::exchange(sum->bias, nullptr));
}

void TiledLaunch::buildApplies() {
  int64_t firstSlice = 0;
  for (auto [apply, reach, count] :
       llvm::zip_equal(usage.applies, reaches.applies, parts)) {
    OpBuilder::InsertionGuard guard(builder);
    Index part = Index(builder, stage->slice) - firstSlice;
    firstSlice += count;
    if (usage.applies.size() > 1) {
      auto ifDue = scf::IfOp::create(builder, part.isWithin({builder, count}));
      builder.setInsertionPointToStart(ifDue.thenBlock());
    }
    buildApply(apply,
               getPart(block.grow(reach).intersect(apply.range),
                       tiling.getShape(reach, apply.range), part, count));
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

struct StencilTile final : impl::StencilTilePassBase<StencilTile> {
  using Base::Base;

  void runOnOperation() override {
    if (columns == 0 || rows == 0 || vectorWidth == 0 || linkBytes == 0 ||
        globalBytes == 0) {
      emitError(getOperation()->getLoc())
          << "columns, rows, vector-width, link-bytes and global-bytes must be "
             "at least 1";
      return signalPassFailure();
    }
    resources = {{.columns = columns,
                  .rows = rows,
                  .vectorWidth = vectorWidth,
                  .scratchpadBytes = scratchpadBytes,
                  .linkBytes = linkBytes,
                  .block = block},
                 globalBytes,
                 doubleBuffer};
    for (const ApplyGroup &run : findRuns(getOperation(), fuse)) {
      for (ArrayRef<ApplyOp> rest = run.applies; !rest.empty();) {
        size_t length = chooseLength(rest);
        if (failed(tile(rest.take_front(length))))
          return signalPassFailure();
        rest = rest.drop_front(length);
      }
    }
  }

  /// Nothing if the applies cannot share a launch.
  std::optional<double> estimate(ArrayRef<ApplyOp> applies) {
    GroupUsage usage({.applies = llvm::to_vector(applies)}, strictFp);
    if (Reaches(usage).hasRace(usage))
      return std::nullopt;
    Tiling tiling = Tiling::choose(usage, resources);
    return tiling.fits() ? std::optional(tiling.estimateCycles())
                         : std::nullopt;
  }

  /// How many applies to fuse: one more for as long as that saves time.
  size_t chooseLength(ArrayRef<ApplyOp> applies) {
    size_t length = 1;
    if (applies.size() == 1)
      return length;
    for (std::optional<double> fused = estimate(applies.front());
         fused && length < applies.size(); ++length) {
      std::optional<double> alone = estimate(applies[length]);
      std::optional<double> longer = estimate(applies.take_front(length + 1));
      if (!longer || (alone && *longer > *fused + *alone))
        break;
      fused = longer;
    }
    return length;
  }

  LogicalResult tile(ArrayRef<ApplyOp> applies) {
    GroupUsage usage({.applies = llvm::to_vector(applies)}, strictFp);
    Tiling tiling = Tiling::choose(usage, resources);
    if (!tiling.fits()) {
      const Box &domain = tiling.getReaches().domain;
      Point shape =
          tiling.getShape(Reaches::getOwnPoint(usage.getRank()), domain);
      return emitInfeasible(applies.front()->getLoc())
             << "each tile needs " << tiling.getBytes()
             << " bytes of scratchpad for a block of "
             << llvm::interleaved(shape, "x").str() << " points and its halo"
             << (doubleBuffer ? ", double-buffered" : "")
             << ", but hw.spm_kib leaves " << tiling.getRoom();
    }
    TiledLaunch(tiling, resources).build();
    for (ApplyOp apply : applies)
      apply.erase();
    return success();
  }

  TilingResources resources{};
};

} // namespace
} // namespace hilt::halo
