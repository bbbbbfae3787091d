#include "compiler/Conversion/LinalgToDevice/CrossbarRound.h"

#include "compiler/Conversion/Utils/Bodies.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::offload {

/// The roles that a sum has.
constexpr std::array SumRoles{Role::Batches, Role::Rows, Role::Columns};

static UnitSet getPipelineUnits() {
  return getBoxUnits() | UnitSet::crossbars();
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

static Box getBoxOfRole(LaunchBuilder &builder, const ProductBox &box,
                        Role role, Index number) {
  return getBox(builder, box.product->getLoops(role),
                box.product->select(box.shape, role), number);
}

CrossbarRound::CrossbarRound(LaunchBuilder &builder, const CrossbarTile &tile,
                             Index task, Index depth, Span chunks)
    : builder(builder), tile(tile), plan(tile.plan),
      product(*plan.box->product), chunks(chunks) {
  const Index strips = plan.box->countBoxes(builder, Role::Columns);
  for (auto [role, number] :
       {std::pair(Role::Batches, task / strips),
        std::pair(Role::Rows, Index(builder, 0)),
        std::pair(Role::Columns, task % strips), std::pair(Role::Depth, depth)})
    llvm::append_range(origin, getBoxOfRole(builder, *plan.box, role, number));
}

Box CrossbarRound::getBox(Index chunk) const {
  Box box = origin;
  llvm::copy(getBoxOfRole(builder, *plan.box, Role::Rows, chunks.first + chunk),
             box.begin() + product.getLoops(Role::Batches).size());
  return box;
}

Index CrossbarRound::getSize(const Box &box, Role role) const {
  if (plan.box->isDiagonal && role != Role::Rows)
    return {builder, plan.box->getSize(role)};
  return countPoints(builder, product.select(box, role));
}

Index CrossbarRound::getPartialSlot(Index chunk, Index gridRow) const {
  const int64_t rows = plan.getPartialRows();
  return chunk % (tile.slots.partialSums / rows) * rows + gridRow +
         (tile.slots.sums + rows - plan.grid.rows);
}

/// Of the matrix of one batch, whose rows count the role `down`.
Value CrossbarRound::viewMatrix(const Slots &ring, Index slot, Index batch,
                                Role down, Span rows, Span columns) const {
  auto getStride = [&](Role role) {
    return plan.box->getStride(ring.getLayout(), role).value_or(0);
  };
  const Index skipped = batch * getStride(Role::Batches);
  return ring.view(slot, skipped + rows.first * getStride(down) + columns.first,
                   {rows.size, columns.size}, {getStride(down), 1});
}

/// A unit is one copy of one batch's weights, and takes a seat.
void CrossbarRound::forEachUnit(function_ref<void(Index)> body) {
  builder.forEach(getSize(origin, Role::Batches) * plan.copies, body);
}

void CrossbarRound::forEachBlock(Index unit,
                                 function_ref<void(const Block &)> body) {
  const CrossbarGrid &grid = plan.grid;
  const Span depth{{builder, 0}, getSize(origin, Role::Depth)};
  const Span columns{{builder, 0}, getSize(origin, Role::Columns)};
  const Index first = unit % grid.seats * grid.getSize();
  builder.forEach(depth.size.ceilDiv(grid.blockDepth), [&](Index row) {
    builder.forEach(columns.size.ceilDiv(grid.blockColumns), [&](Index column) {
      body({first + row * grid.columns + column, row,
            depth.getPiece(row, grid.blockDepth),
            columns.getPiece(column, grid.blockColumns)});
    });
  });
}

//===----------------------------------------------------------------------===//
// Weights
//===----------------------------------------------------------------------===//

void CrossbarRound::program(Index unit, const Block &block) {
  Value weights = viewMatrix(
      tile.arrangedWeights ? *tile.arrangedWeights : tile.weights, {builder, 0},
      unit / plan.copies, Role::Depth, block.depth, block.columns);
  device::CrossbarProgramOp::create(builder, block.crossbar.getValue(), weights,
                                    product.isSigned(product.getWeights()));
}

/// The first inputs are loaded while the crossbars are programmed. Any sooner,
/// their requests would hold up a multicast in the routers.
void CrossbarRound::prepareCrossbars() {
  const Index slot(builder, 0);
  tile.fetchWeights(origin);
  if (tile.arrangedWeights) {
    if (plan.box->isDiagonal) {
      Value zero = arith::ConstantIntOp::create(builder, 0, /*width=*/8);
      linalg::FillOp::create(builder, zero, tile.arrangedWeights->getBuffer());
    }
    tile.weights.copyTo(
        *tile.arrangedWeights, slot, origin,
        product.listLoops({Role::Batches, Role::Depth, Role::Columns}));
    builder.fence(UnitSet::vector());
  }
  if (!plan.batchesTakeTurns())
    forEachUnit([&](Index unit) {
      forEachBlock(unit, [&](const Block &block) { program(unit, block); });
    });

  builder.forEach(min(chunks.size, plan.lead),
                  [&](Index chunk) { loadInputs(chunk); });
  builder.fence(UnitSet::channel(LoadChannel));
}

//===----------------------------------------------------------------------===//
// Chunks
//===----------------------------------------------------------------------===//

void CrossbarRound::loadInputs(Index chunk) {
  tile.ifLoadsInputs([&] { tile.inputs.load(chunk, getBox(chunk)); });
}

/// The first `directRows` rows of the grid write into the sums themselves.
void CrossbarRound::multiplyChunk(Index chunk, Index directRows) {
  const Span all{{builder, 0}, getSize(getBox(chunk), Role::Rows)};
  forEachUnit([&](Index unit) {
    const Index batch = unit / plan.copies;
    const Span rows = all.getShare(unit % plan.copies, plan.copies);
    builder.when(Index(builder, 0).isWithin(rows.size), [&] {
      forEachBlock(unit, [&](const Block &block) {
        if (plan.batchesTakeTurns())
          program(unit, block);
        Index slot = getSumSlot(chunk);
        if (plan.getPartialRows() != 0)
          slot = (block.gridRow + 1 - directRows)
                     .ifEqual(0, slot, getPartialSlot(chunk, block.gridRow));
        Value inputs =
            viewMatrix(tile.arrangedInputs ? *tile.arrangedInputs : tile.inputs,
                       chunk, batch, Role::Rows, rows, block.depth);
        device::CrossbarMultiplyOp::create(
            builder, block.crossbar.getValue(), inputs,
            viewMatrix(tile.sums, slot, batch, Role::Rows, rows, block.columns),
            product.isSigned(product.getInputs()), /*done=*/nullptr);
      });
    });
  });
}

void CrossbarRound::addPartialSums(Index chunk, Index directRows) {
  const Box box = getBox(chunk);
  const SmallVector<unsigned> loops = product.listLoops(SumRoles);
  Value sums = tile.sums.view(getSumSlot(chunk), box, loops);
  const Index gridRows =
      getSize(origin, Role::Depth).ceilDiv(plan.grid.blockDepth);
  builder.forRange(directRows, gridRows, [&](Index gridRow) {
    Value partial = tile.sums.view(getPartialSlot(chunk, gridRow), box, loops);
    linalg::AddOp::create(builder, ValueRange{sums, partial}, ValueRange{sums});
  });
}

void CrossbarRound::loadEpilogueOperands(Index chunk) {
  const Box box = getBox(chunk);
  for (const Staging &operand : tile.epilogueOperands)
    operand.load(chunk, box);
}

void CrossbarRound::applyEpilogue(Index chunk) {
  if (!tile.results)
    return;
  const Box box = getBox(chunk);
  const SmallVector<unsigned> loops = product.listLoops(SumRoles);
  SmallVector<Value> sources{tile.sums.view(getSumSlot(chunk), box, loops)};
  for (const Staging &operand : tile.epilogueOperands)
    sources.push_back(operand.view(chunk, box, loops));
  buildPointwise(builder, sources, tile.results->view(chunk, box, loops),
                 [&](ValueRange elements) {
                   linalg::YieldOp::create(
                       builder, product.getEpilogue().build(
                                    builder, elements.front(),
                                    elements.drop_front().drop_back()));
                 });
}

void CrossbarRound::store(Index chunk) {
  const Box box = getBox(chunk);
  if (tile.results)
    return tile.results->store(chunk, box);
  const Footprint &result = plan.box->result;
  Value sums = result.viewLocal(builder, tile.sums.getBuffer(),
                                tile.sums.getOffset(getSumSlot(chunk)), box);
  device::CopyOp::create(builder, sums,
                         result.viewGlobal(builder, product.getOrigin(), box),
                         StoreChannel);
}

/// Loads the inputs that are needed `lead` steps later.
void CrossbarRound::loadAhead(Index chunk) {
  const Index later = chunk + plan.lead;
  builder.when(later.isWithin(chunks.size), [&] { loadInputs(later); });
}

CrossbarRound::Stages CrossbarRound::listStages(Index directRows,
                                                Value finishes) {
  Stages stages;
  if (plan.lead == 0)
    stages.emplace_back([this](Index chunk) { loadAhead(chunk); });
  if (tile.arrangedInputs)
    stages.emplace_back([this](Index chunk) {
      tile.inputs.copyTo(
          *tile.arrangedInputs, chunk, getBox(chunk),
          product.listLoops({Role::Batches, Role::Rows, Role::Depth}));
    });
  stages.emplace_back([=, this](Index chunk) {
    multiplyChunk(chunk, directRows);
    builder.when(finishes, [&] { loadEpilogueOperands(chunk); });
  });
  if (plan.getPartialRows() != 0 || (tile.results && !plan.finishesApart()))
    stages.emplace_back([=, this](Index chunk) {
      if (plan.getPartialRows() != 0)
        addPartialSums(chunk, directRows);
      builder.when(finishes, [&] { applyEpilogue(chunk); });
    });
  if (!plan.finishesApart())
    stages.emplace_back([=, this](Index chunk) {
      builder.when(finishes, [&] { store(chunk); });
    });
  return stages;
}

void CrossbarRound::multiply(Value isFirst, Value finishes) {
  prepareCrossbars();
  if (plan.gangs.sharesInputs)
    tile.startSharingInputs();
  const Index directRows(builder, builder.createOrFold<arith::IndexCastUIOp>(
                                      builder.getIndexType(), isFirst));
  Stages stages = listStages(directRows, finishes);

  // The first stage also sees to it that the inputs keep coming.
  const std::optional<int64_t> count = chunks.size.getConstant();
  const bool loadsAhead = plan.lead != 0 && (!count || *count > plan.lead);
  stages.front() = [&, first = stages.front()](Index chunk) {
    if (plan.gangs.sharesInputs)
      tile.shareInputs(chunk, getBox(chunk));
    first(chunk);
    if (loadsAhead)
      loadAhead(chunk);
  };
  builder.pipeline(chunks.size, stages, getPipelineUnits(), plan.lead != 0);
  if (plan.gangs.sharesInputs)
    tile.finishSharingInputs();
}

void CrossbarRound::finish() {
  Stages stages;
  if (!tile.epilogueOperands.empty())
    stages.emplace_back([&](Index chunk) { loadEpilogueOperands(chunk); });
  if (tile.results)
    stages.emplace_back([&](Index chunk) { applyEpilogue(chunk); });
  stages.emplace_back([&](Index chunk) { store(chunk); });
  builder.pipeline(chunks.size, stages, getPipelineUnits(), plan.lead != 0);
}

} // namespace hilt::offload
