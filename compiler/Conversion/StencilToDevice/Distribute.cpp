// stencil-distribute: moves time loops and applies into launches, on blocks.

#include "compiler/Conversion/StencilToDevice/LayoutCost.h"
#include "compiler/Conversion/StencilToDevice/Partitions.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/Utils/Options.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_STENCILDISTRIBUTEPASS
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

namespace {

using stencil::ApplyOp;

//===----------------------------------------------------------------------===//
// The launch
//===----------------------------------------------------------------------===//

/// Whether `loop` gets as far as its step number `step`, counted from 0.
Value buildReaches(ImplicitLocOpBuilder &builder, scf::ForOp loop,
                   int64_t step) {
  using arith::CmpIPredicate;
  Value lower = loop.getLowerBound();
  Value upper = loop.getUpperBound();
  Value starts = builder.createOrFold<arith::CmpIOp>(
      loop.getUnsignedCmp() ? CmpIPredicate::ult : CmpIPredicate::slt, lower,
      upper);
  if (step == 0)
    return starts;
  // Counting the steps cannot overflow, as lower + step * stride could.
  Value steps = builder.createOrFold<arith::CeilDivUIOp>(
      builder.createOrFold<arith::SubIOp>(upper, lower), loop.getStep());
  Value number = arith::ConstantOp::create(
      builder, builder.getIntegerAttr(steps.getType(), step));
  return builder.createOrFold<arith::AndIOp>(
      starts,
      builder.createOrFold<arith::CmpIOp>(CmpIPredicate::ugt, steps, number));
}

void buildStores(ImplicitLocOpBuilder &builder, scf::ForOp loop,
                 const FieldUsage &field, Value block) {
  for (const FieldUsage::Store &store : field.stores) {
    OpBuilder::InsertionGuard guard(builder);
    if (loop && !loop.getStaticTripCount()) {
      auto ifWritten =
          scf::IfOp::create(builder, buildReaches(builder, loop, store.step));
      builder.setInsertionPointToStart(ifWritten.thenBlock());
    }
    StoreOp::create(builder, block, field.field, store.range);
  }
}

Value buildBlock(ImplicitLocOpBuilder &builder, PartitionAttr partition,
                 const FieldUsage &field, const Layout::Block &block) {
  DenseI64ArrayAttr along;
  if (field.axes.size() < partition.getRank())
    along = builder.getDenseI64ArrayAttr(field.axes);
  return BlockOp::create(
      builder, field.field.getType(), partition,
      field.window.project(field.axes), project(block.ghosts.below, field.axes),
      project(block.ghosts.above, field.axes), block.isReadOnly, along);
}

/// Gives an apply the block of each field of lower rank in place of that field,
/// which has one for each way that it is laid along the apply's axes. Arguments
/// that are never read have no block, and go.
void bindArguments(ApplyOp apply, const GroupUsage &usage, ValueRange blocks) {
  Block *body = apply.getBody();
  DenseMap<unsigned, Value> arguments;
  for (auto access : apply.getOps<stencil::AccessOp>()) {
    Tap tap = Tap::of(access);
    if (tap.axes.size() == usage.getRank())
      continue;
    unsigned field = usage.find(tap.field, tap.axes);
    Value &argument = arguments[field];
    if (!argument) {
      apply.getArgsMutable().append(blocks[field]);
      argument = body->addArgument(tap.field.getType(), apply.getLoc());
    }
    access.getGridMutable().assign(argument);
  }
  for (unsigned i = apply.getArgs().size(); i-- > 0;) {
    if (!body->getArgument(i).use_empty())
      continue;
    body->eraseArgument(i);
    apply.getArgsMutable().erase(i);
  }
}

///   before: scf.for ... iter_args(%old = %a, %new = %b) { stencil.apply ... }
///   after:  device.launch 3 by 2 {
///             %a_block = halo.block ...
///             %b_block = halo.block ...
///             halo.load %a to %a_block ...
///             halo.load %b to %b_block ...
///             scf.for ... iter_args(%old = %a_block, %new = %b_block) { ... }
///             halo.store %a_block to %a ...
///             halo.store %b_block to %b ...
///           }
void buildLaunch(const ApplyGroup &group, const Layout &layout) {
  Operation *root = group.getRoot();
  const GroupUsage &usage = *layout.usage;
  ImplicitLocOpBuilder builder(root->getLoc(), root);
  auto launch = device::LaunchOp::create(
      builder, layout.partition.getTiles()[0], layout.partition.getTiles()[1]);
  builder.setInsertionPointToStart(launch.getBody());

  SmallVector<Value> blocks;
  IRMapping mapping;
  for (auto [field, block] : llvm::zip_equal(usage.fields, layout.blocks)) {
    blocks.push_back(buildBlock(builder, layout.partition, field, block));
    if (field.axes.size() == usage.getRank())
      mapping.map(field.field, blocks.back());
  }
  for (auto [field, block] : llvm::zip_equal(usage.fields, blocks))
    if (field.load)
      LoadOp::create(builder, field.field, block,
                     field.load->project(field.axes));
  if (group.loop)
    builder.clone(*root, mapping);
  else
    for (ApplyOp apply : group.applies)
      builder.clone(*apply, mapping);
  launch.walk([&](ApplyOp apply) { bindArguments(apply, usage, blocks); });
  for (auto [field, block] : llvm::zip_equal(usage.fields, blocks))
    buildStores(builder, group.loop, field, block);

  // What is left of a loop works out which field each of its results names.
  for (ApplyOp apply : group.applies)
    apply.erase();
  if (group.loop && root->use_empty())
    root->erase();
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

/// Beyond this, a halo is better read from global memory.
constexpr int64_t MaxHops = 64;

struct StencilDistribute final
    : impl::StencilDistributePassBase<StencilDistribute> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(verifyPositive(getOperation(), {&columns, &rows, &vectorWidth,
                                               &linkBytes, &chunks})))
      return signalPassFailure();
    llvm::MapVector<scf::ForOp, SmallVector<ApplyOp>> loops;
    for (const ApplyGroup &run : findRuns(getOperation(), /*fuse=*/false))
      if (auto loop = dyn_cast<scf::ForOp>(run.getRoot()->getParentOp()))
        llvm::append_range(loops[loop], run.applies);
    DenseSet<Operation *> oversized;
    for (auto &[loop, applies] : loops) {
      std::optional<std::string> obstacle = findLoopObstacle(loop);
      if (!obstacle) {
        obstacle = distribute({loop, applies});
        if (obstacle)
          oversized.insert_range(applies);
      }
      if (obstacle)
        emitRemark(loop.getLoc())
            << "this loop's fields go through global memory at every step: "
            << *obstacle;
    }
    // Tiling serves a loop that is too large better than a launch for each run.
    for (const ApplyGroup &run : findRuns(getOperation(), fuse))
      if ((oversized.contains(run.getRoot()) || distribute(run)) && ring)
        emitRemark(run.getRoot()->getLoc())
            << "there are no border tiles: the domain is tiled through global "
               "memory";
  }

  /// Returns why the group's fields cannot stay on the tiles, if they cannot.
  std::optional<std::string> distribute(const ApplyGroup &group) {
    Resources resources{.columns = columns,
                        .rows = rows,
                        .vectorWidth = vectorWidth,
                        .scratchpadBytes = scratchpadBytes,
                        .linkBytes = linkBytes,
                        .block = block};
    GroupUsage usage(group, {.strictFp = strictFp});
    SmallVector<Layout> layouts;
    for (PartitionAttr partition : listPartitions(usage, resources, ring))
      layouts.emplace_back(usage, partition);
    if (layouts.empty())
      return "no rectangle of tiles has one for each block of that shape";
    llvm::erase_if(layouts, [](const Layout &layout) {
      return layout.countHops() > MaxHops;
    });
    if (layouts.empty())
      return llvm::formatv("a halo would cross more than {0} blocks", MaxHops);

    int64_t room = resources.getRoom(usage);
    int64_t leastBytes = std::numeric_limits<int64_t>::max();
    llvm::erase_if(layouts, [&](const Layout &layout) {
      int64_t bytes = layout.getBytes(chunks);
      leastBytes = std::min(leastBytes, bytes);
      return bytes > room;
    });
    if (layouts.empty())
      return llvm::formatv(
          "each tile would need {0} bytes for them, but has {1}", leastBytes,
          room);

    // A ring that is asked for has as many sides as it can.
    auto ranks = llvm::map_to_vector(layouts, [&](const Layout &layout) {
      return std::pair(-llvm::count(layout.partition.getRing(), 1),
                       estimateCycles(layout, resources));
    });
    const Layout &best = layouts[llvm::min_element(ranks) - ranks.begin()];
    if (ring && !best.partition.hasRing())
      emitRemark(group.getRoot()->getLoc())
          << "there are no border tiles: no axis with a boundary can be cut "
             "with room for them";
    buildLaunch(group, best);
    return std::nullopt;
  }
};

} // namespace
} // namespace hilt::halo
