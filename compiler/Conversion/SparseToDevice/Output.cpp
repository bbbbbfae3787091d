#include "compiler/Conversion/SparseToDevice/Output.h"

#include "compiler/Conversion/SparseToDevice/Body.h"
#include "compiler/Conversion/Utils/Views.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::sparse {

/// Counts the bytes of the carry from the tile before.
constexpr unsigned CarryEvent = 2;

//===----------------------------------------------------------------------===//
// Owned outputs
//===----------------------------------------------------------------------===//

OwnedOutput::OwnedOutput(LaunchBuilder &builder, const Traversal &traversal,
                         const Plan &plan, const Levels &levels, Index shift)
    : builder(builder), traversal(traversal), plan(plan), levels(levels),
      level(traversal.output.level.value_or(0)),
      staged(builder, levels, plan, traversal.output, shift, plan.output,
             1 + 2 * plan.getLag()) {
  if (!traversal.reducesEntries())
    return;
  for (Operand *buffer : {&carry, &inbox, &firstRow}) {
    *buffer = staged.getLocal();
    buffer->buffer = offload::allocateScratchpad(builder, {compact(*buffer)},
                                                 buffer->getElementType());
  }
  identity = arith::ConstantOp::create(builder, traversal.combiner.identity);
  fillBlocks(builder, identity, getOne(carry));
}

Blocks OwnedOutput::getOne(const Operand &buffer) const {
  return {&buffer, {builder, 0}, {builder, 1}, 0};
}

bool OwnedOutput::needsLoad() const {
  return traversal.body.accumulator &&
         (!traversal.start || isa<MemRefType>(traversal.start.getType()));
}

void OwnedOutput::load(const Chunk &chunk) const {
  if (needsLoad() && plan.output == Staging::Streamed)
    staged.load(chunk, Extent::Finished, traversal.start);
}

void OwnedOutput::fetch(const Chunk &chunk) const {
  if (needsLoad() && plan.output == Staging::Fetched)
    staged.load(chunk, Extent::Finished, traversal.start);
}

void OwnedOutput::open(const Chunk &chunk) const {
  const Index zero(builder, 0);
  const Index rows = levels.count(chunk, level, Extent::Finished);
  if (traversal.body.accumulator && !needsLoad())
    fillBlocks(builder, traversal.start, staged.slice(chunk, zero, rows));
  if (!identity)
    return;
  fillBlocks(builder, identity, staged.slice(chunk, rows, zero + 1));
  combineBlocks(builder, traversal.combiner, getOne(carry),
                staged.slice(chunk, zero, zero + 1));
}

bool OwnedOutput::spansTiles() const {
  return identity && plan.tiles > 1 && !plan.machine.wholeRows;
}

void OwnedOutput::close(const Chunk &chunk, const Cursor &rangeBegin) const {
  const Index zero(builder, 0);
  if (identity)
    copyBlocks(builder,
               staged.slice(chunk, levels.count(chunk, level, Extent::Finished),
                            zero + 1),
               getOne(carry));
  if (spansTiles())
    builder.when(chunk.begin[level].equals(rangeBegin[level]), [&] {
      copyBlocks(builder, staged.slice(chunk, zero, zero + 1),
                 getOne(firstRow));
    });
  // The chunk before has then left its buffer, which the next loads will take.
  builder.fence(UnitSet::vector() | UnitSet::channel(offload::StoreChannel));
  staged.store(chunk);
  if (plan.getLag() == 0)
    builder.fence(UnitSet::channel(offload::StoreChannel));
}

void OwnedOutput::addToFirstRow(const Cursor &begin) const {
  auto storeAgain = [&] {
    combineBlocks(builder, traversal.combiner, getOne(inbox), getOne(firstRow));
    Value row = staged.atGlobal(levels.locate(begin, level)).view(builder);
    builder.fence(UnitSet::vector());
    device::CopyOp::create(builder, getOne(firstRow).view(builder), row,
                           offload::StoreChannel);
  };
  // Until a row is begun, the cursor's upper levels may not have reached it.
  if (level == 0 || plan.output == Staging::Streamed)
    return storeAgain();
  const Index firstEntry =
      levels.getCursorBefore(begin, level, begin[level]).back();
  builder.when(firstEntry.isLessThan(begin.back()), storeAgain);
}

void OwnedOutput::finish(const Cursor &begin, const Cursor &end) const {
  if (!spansTiles())
    return;
  const Index tile = builder.getTile();
  const int64_t bytes =
      carry.countBlock() * device::getElementBytes(carry.buffer.getType());
  auto send = [&] {
    builder.when(tile.isLessThan({builder, plan.tiles - 1}), [&] {
      builder.fence(UnitSet::vector());
      Value source = getOne(carry).view(builder);
      Value target = getOne(inbox).view(builder);
      device::CopyOp::create(builder, source, target, PeerChannel,
                             builder.getTileAt(tile + 1), CarryEvent);
    });
  };
  auto receive = [&](function_ref<void()> use) {
    builder.when(Index(builder, 0).isLessThan(tile), [&] {
      device::WaitOp::create(builder, CarryEvent,
                             Index(builder, bytes).getValue());
      use();
    });
  };
  // Only a tile that lies within one row must wait before it sends.
  builder.when(
      begin[level].isLessThan(end[level]),
      [&] {
        send();
        receive([&] { addToFirstRow(begin); });
      },
      [&] {
        receive([&] {
          combineBlocks(builder, traversal.combiner, getOne(inbox),
                        getOne(carry));
        });
        send();
      });
}

//===----------------------------------------------------------------------===//
// Shared outputs
//===----------------------------------------------------------------------===//

static Operand getWindow(Operand output, const Plan &plan) {
  if (!output.coordinates.empty())
    output.coordinates[plan.windowAxis].size = plan.windowSize;
  return output;
}

SharedOutput::SharedOutput(LaunchBuilder &builder, const Traversal &traversal,
                           const Plan &plan, const Levels &levels, Index shift)
    : builder(builder), traversal(traversal), plan(plan),
      staged(builder, levels, plan, getWindow(traversal.output, plan), shift,
             Staging::Resident, 1),
      partials(traversal.output), first(builder, 0) {
  const int64_t elements = compact(partials);
  partials.positionStride = elements;

  const OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(builder.getLaunch());
  partials.buffer = memref::AllocOp::create(
      builder,
      MemRefType::get({plan.tiles * elements}, partials.getElementType()));
  builder.setInsertionPointAfter(builder.getLaunch());
  Operand all = partials;
  all.coordinates.insert(all.coordinates.begin(), {0, plan.tiles, elements});
  Value source = viewTable(builder, all, {builder, 0});
  Value target =
      viewTable(builder, traversal.output, shift + traversal.output.offset);
  combineViews(builder, traversal.combiner, source, target,
               llvm::to_vector(llvm::seq<unsigned>(1, all.coordinates.size() +
                                                          all.loops.size())));
}

void SharedOutput::open(Index window) {
  first = window * plan.windowSize;
  linalg::FillOp::create(
      builder,
      arith::ConstantOp::create(builder, traversal.combiner.identity)
          .getResult(),
      staged.getLocal().buffer);
}

void SharedOutput::close() const {
  Index offset = builder.getTile() * partials.positionStride;
  std::optional<Index> size;
  if (plan.windows > 1) {
    const Axis &axis = partials.coordinates[plan.windowAxis];
    offset = offset + first * axis.stride;
    size = min(Index(builder, axis.size) - first, plan.windowSize);
  }
  Value source = viewTable(builder, staged.getLocal(), {builder, 0},
                           plan.windowAxis, size);
  Value target = viewTable(builder, partials, offset, plan.windowAxis, size);
  builder.fence(UnitSet::vector());
  device::CopyOp::create(builder, source, target, offload::StoreChannel);
  builder.fence(UnitSet::channel(offload::StoreChannel));
}

void SharedOutput::visit(const Chunk &chunk, Point point,
                         function_ref<void(const Blocks &)> body) const {
  if (plan.windows == 1)
    return body(staged.at(chunk, point));
  Index &coordinate =
      point.coordinates[partials.coordinates[plan.windowAxis].number];
  coordinate = coordinate - first;
  builder.when(coordinate.isWithin({builder, plan.windowSize}),
               [&] { body(staged.at(chunk, point)); });
}

} // namespace hilt::sparse
