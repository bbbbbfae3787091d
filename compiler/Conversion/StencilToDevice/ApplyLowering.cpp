#include "compiler/Conversion/StencilToDevice/ApplyLowering.h"

#include "compiler/Conversion/StencilToDevice/Elementwise.h"
#include "compiler/Conversion/StencilToDevice/Exchanges.h"
#include "compiler/Conversion/Utils/Views.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace hilt::halo {
namespace {

using stencil::ApplyOp;
using stencil::Point;
using ServedSet = DenseSet<std::pair<Operation *, Value>>;

/// Whether the block has room for all that `tap` reads.
bool hasGhostsFor(BlockOp block, const Tap &tap) {
  Ghosts ghosts = block.getGhosts();
  ghosts.include(block.getPartition().getCrossing(tap.offset));
  return ghosts == block.getGhosts();
}

/// Whether the blocks are laid out as stencil-distribute would have them.
bool fitsBlocks(ApplyOp apply, const Blocks &blocks, bool isSum) {
  BlockOp first = blocks.lookup(apply.getOuts().front());
  auto holds = [&](const Tap &tap) {
    BlockOp block = blocks.lookup(tap.field);
    return block && block.getPartition() == first.getPartition() &&
           block.getAxes() == tap.axes &&
           block.getWindow().contains(
               apply.getRange()->shift(tap.offset).project(tap.axes));
  };
  auto canWrite = [&](Value field) {
    Point axes = llvm::to_vector(llvm::seq<int64_t>(apply.getRank()));
    return holds({field, axes, Point(axes.size(), 0)}) &&
           !blocks.lookup(field).getReadOnly();
  };
  SmallVector<Tap> taps = getTaps(apply);
  if (!llvm::all_of(apply.getOuts(), canWrite) || !llvm::all_of(taps, holds))
    return false;

  DenseSet<Value> folded;
  for (const Tap &tap : taps)
    if (!hasGhostsFor(blocks.lookup(tap.field), tap))
      folded.insert(tap.field);
  return llvm::all_of(taps, [&](const Tap &tap) {
    return !folded.contains(tap.field) ||
           (isSum && !blocks.lookup(tap.field).getReadOnly() &&
            first.getPartition().keepsAdjacent(tap.offset));
  });
}

class TileWork {
public:
  TileWork(ApplyOp apply, Blocks &blocks, unsigned chunks, ServedSet &served);

  void buildSum(WeightedSum sum);
  void buildOther();

private:
  /// The exchanges that run once, of all fields with ghosts that are stale.
  SmallVector<ExchangeOp> fillGhosts();
  /// What `reader` reads of `field` across cuts.
  SmallVector<Reading> getReadings(ApplyOp reader, Value field) const;
  void addLaterReadings(Value field, SmallVector<Reading> &readings);
  /// Whether `reader` must fold the chunks of `field`, for lack of ghosts.
  bool isFolded(ApplyOp reader, Value field) const;
  bool isLocal(const Tap &tap) const;

  /// Overwrites the result with the bias and, if it can, takes one term along.
  void startSum(WeightedSum &sum);
  /// result += weight * tap, at `points`.
  void addTerm(const WeightedSum::Term &term, const Placement &source,
               const TileBox &points);
  /// The points of the share whose tap is in the cell, or beyond it.
  TileBox getServed(const Tap &tap, bool locally);
  /// Those whose tap is in the chunk.
  TileBox getServedBy(Incoming &chunk, const Tap &tap);

  Input readAtShare(const Tap &tap);
  /// Moves into the second region of `last` if that is the latest op, or else
  /// of a new exchange without faces, and has it yield the results.
  void enterFinalRegion(ExchangeOp last);

  ApplyOp apply;
  Blocks &blocks;
  ServedSet &served;
  ImplicitLocOpBuilder builder;
  SmallVector<Tap> taps;
  stencil::Box range;
  PartitionAttr partition;
  TileBox cell;
  /// The points that this tile computes.
  TileBox share;
  ExchangeBuilder exchanges;

  /// The block of each field that is read, and of each output.
  llvm::MapVector<Value, Placement> places;
  /// For each output, the share of its block and a view that is computed first.
  SmallVector<Value> interiors;
  SmallVector<Value> results;
};

TileWork::TileWork(ApplyOp apply, Blocks &blocks, unsigned chunks,
                   ServedSet &served)
    : apply(apply), blocks(blocks), served(served),
      builder(apply.getLoc(), apply), taps(getTaps(apply)),
      range(*apply.getRange()),
      partition(blocks.lookup(apply.getOuts().front()).getPartition()),
      cell(Tile(builder, partition).getCell()), share(cell.intersect(range)),
      exchanges(builder, partition, cell, chunks) {
  auto place = [&](Value field) {
    if (!places.contains(field))
      places.insert({field, blocks.place(builder, field, cell)});
    return places[field];
  };
  for (const Tap &tap : taps)
    place(tap.field);
  for (Value field : apply.getOuts()) {
    interiors.push_back(place(field).view(builder, share));
    Value buffer =
        offload::allocateScratchpad(builder, partition.getLargestShare(range),
                                    getElementTypeOrSelf(interiors.back()));
    results.push_back(Placement{buffer, share.lower}.view(builder, share));
  }
}

//===----------------------------------------------------------------------===//
// Halos
//===----------------------------------------------------------------------===//

bool TileWork::isLocal(const Tap &tap) const {
  return partition.countCrossedAxes(tap.offset) == 0 ||
         blocks.lookup(tap.field).getReadOnly();
}

bool TileWork::isFolded(ApplyOp reader, Value field) const {
  return llvm::any_of(getTaps(reader), [&](const Tap &tap) {
    return tap.field == field && !hasGhostsFor(blocks.lookup(field), tap);
  });
}

SmallVector<Reading> TileWork::getReadings(ApplyOp reader, Value field) const {
  SmallVector<Reading> readings;
  for (const Tap &tap : getTaps(reader))
    if (tap.field == field && !isLocal(tap))
      readings.push_back({*reader.getRange(), tap.offset});
  return readings;
}

/// Those of the applies that follow this one directly, up to the next write.
void TileWork::addLaterReadings(Value field, SmallVector<Reading> &readings) {
  for (Operation *op = apply->getNextNode(); op; op = op->getNextNode()) {
    auto later = dyn_cast<ApplyOp>(op);
    if (!later && !isMemoryEffectFree(op))
      return;
    if (!later || !llvm::is_contained(later.getOperands(), field))
      continue;
    if (findObstacle(later) || !fitsBlocks(later, blocks, /*isSum=*/true) ||
        isFolded(later, field))
      return;
    llvm::append_range(readings, getReadings(later, field));
    served.insert({later, field});
    if (llvm::is_contained(later.getOuts(), field))
      return;
  }
}

SmallVector<ExchangeOp> TileWork::fillGhosts() {
  SmallVector<ExchangeOp> built;
  for (const auto &[field, block] : places) {
    SmallVector<Reading> readings = getReadings(apply, field);
    if (readings.empty() || isFolded(apply, field) ||
        served.contains({apply, field}))
      continue;
    addLaterReadings(field, readings);
    llvm::append_range(built, exchanges.fillGhosts(block, readings));
  }
  return built;
}

//===----------------------------------------------------------------------===//
// Results
//===----------------------------------------------------------------------===//

Input TileWork::readAtShare(const Tap &tap) {
  // The very same view shows that an update can be made in place.
  auto output = llvm::find(apply.getOuts(), tap.field);
  if (output != apply.getOuts().end() &&
      llvm::all_of(tap.offset, std::logical_not()))
    return {interiors[output - apply.getOuts().begin()], tap.axes};
  return Input::of(builder, tap, places[tap.field], share);
}

void TileWork::enterFinalRegion(ExchangeOp last) {
  if (!last || last->getNextNode() != apply)
    last = ExchangeOp::create(builder, {}, partition, /*chunks=*/1,
                              /*commutes=*/false);
  last.getOutsMutable().append(interiors);
  builder.setInsertionPointToEnd(last.getLocalBlock());
  builder.setInsertionPoint(YieldOp::create(builder, results));
}

///   before: out = max(u[0], u[-1])
///   after:  halo.exchange outs(out[:]) { u[ghost] = chunk }
///                                 then { r = max(u[0:], u[-1:]); yield r }
void TileWork::buildOther() {
  SmallVector<ExchangeOp> built = fillGhosts();
  enterFinalRegion(built.empty() ? nullptr : built.back());
  auto inputs = llvm::map_to_vector<0>(
      taps, [&](const Tap &tap) { return readAtShare(tap); });
  buildBody(builder, apply, inputs, results, share.lower);
}

//===----------------------------------------------------------------------===//
// Weighted sums
//===----------------------------------------------------------------------===//

void TileWork::startSum(WeightedSum &sum) {
  auto *first = llvm::find_if(sum.terms, [&](const WeightedSum::Term &term) {
    return isLocal(term.tap);
  });
  if (first == sum.terms.end())
    return buildFill(builder, sum.bias, results.front());
  buildTerm(builder, first->weight, readAtShare(first->tap), results.front(),
            sum.bias);
  sum.terms.erase(first);
}

void TileWork::addTerm(const WeightedSum::Term &term, const Placement &source,
                       const TileBox &points) {
  Input input = Input::of(builder, term.tap, source, points);
  buildTerm(builder, term.weight, input,
            Placement{results.front(), share.lower}.view(builder, points));
}

TileBox TileWork::getServed(const Tap &tap, bool locally) {
  TileBox points = share;
  Point crossing = partition.getCrossing(tap.offset);
  for (auto [axis, distance] : llvm::enumerate(crossing)) {
    if (distance == 0)
      continue;
    Index cut = distance < 0 ? cell.lower[axis] : cell.upper[axis];
    Indices &bounds = (distance < 0) == locally ? points.lower : points.upper;
    bounds[axis] = share.clamp(axis, cut - distance);
  }
  return points;
}

TileBox TileWork::getServedBy(Incoming &chunk, const Tap &tap) {
  TileBox points = getServed(tap, /*locally=*/false);
  unsigned axis = chunk.face.getChunkAxis();
  Index first = chunk.points.lower[axis] - tap.offset[axis];
  Index end = chunk.points.upper[axis] - tap.offset[axis];
  // The core clips for each chunk, so it is spared where nothing sticks out.
  if (axis == chunk.face.getAxis() ||
      chunk.footprint.getSize(axis) != range.getSize(axis)) {
    points.clip(axis, first, end);
  } else {
    points.lower[axis] = first;
    points.upper[axis] = end;
  }
  return points;
}

/// A term that crosses a cut is split, so that each point gets it once: from a
/// chunk, or from the tile's own block.
///   before: out = a * u[0] + b * u[-1]
///   after:  sum[:] = a * u[:]
///           halo.exchange commutes outs(out[:]) { sum[0] += b * chunk }
///                                then { sum[1:] += b * u[:-1]; yield sum }
void TileWork::buildSum(WeightedSum sum) {
  sum.hoist(builder, apply);
  startSum(sum);
  SmallVector<ExchangeOp> filling = fillGhosts();

  llvm::MapVector<Value, ExchangeOp> folding;
  for (const auto &[field, block] : places) {
    auto fold = [&](Incoming &chunk, const Placement &buffer) {
      for (const WeightedSum::Term &term : sum.terms)
        if (term.tap.field == field &&
            getDepth(term.tap.offset, chunk.face.getAxis(),
                     chunk.face.getSide()) > 0)
          addTerm(term, buffer, getServedBy(chunk, term.tap));
    };
    if (isFolded(apply, field))
      folding[field] = exchanges.fold(block, getReadings(apply, field), fold);
  }
  enterFinalRegion(folding.empty() ? nullptr : folding.back().second);

  // Every term that can hides some of an exchange: its own field's if that is
  // folded, or else one that it need not wait for.
  size_t turn = 0;
  for (const WeightedSum::Term &term : sum.terms) {
    ExchangeOp host = folding.lookup(term.tap.field);
    if (!host && !filling.empty() && isLocal(term.tap)) {
      host = filling[turn++ % filling.size()];
      host.setCommutes(true);
    }
    OpBuilder::InsertionGuard guard(builder);
    if (host && !host.getYield())
      builder.setInsertionPointToEnd(host.getLocalBlock());
    addTerm(term, places[term.tap.field],
            folding.contains(term.tap.field)
                ? getServed(term.tap, /*locally=*/true)
                : share);
  }
}

} // namespace

LogicalResult ApplyLowering::lower(ApplyOp apply) {
  if (std::optional<std::string> obstacle = findObstacle(apply))
    return apply.emitOpError() << "cannot run on the mesh: " << *obstacle;
  std::optional<WeightedSum> sum =
      strictFp ? std::nullopt : WeightedSum::match(apply);
  if (!fitsBlocks(apply, blocks, sum.has_value()))
    return apply.emitOpError()
           << "needs points that neither its blocks nor their neighbours hold";

  TileWork work(apply, blocks, chunks, served);
  if (sum)
    work.buildSum(std::move(*sum));
  else
    work.buildOther();
  return success();
}

} // namespace hilt::halo
