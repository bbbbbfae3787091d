// convert-stencil-to-halo: turns applies on blocks into exchanges and the work
// of one tile.

#include "compiler/Conversion/StencilToDevice/ApplyBody.h"
#include "compiler/Conversion/StencilToDevice/Blocks.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_CONVERTSTENCILTOHALOPASS
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

namespace {

using stencil::ApplyOp;
using stencil::Box;

/// No exchange is under way while blocks are loaded or stored.
constexpr unsigned GlobalChannel = 0;

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

/// The views of the tile's share of `range`: in the block, and in global
/// memory.
FailureOr<std::pair<Value, Value>> buildShares(ImplicitLocOpBuilder &builder,
                                               Operation *op, Blocks &blocks,
                                               Value local, Value global,
                                               const Box &range) {
  BlockOp block = blocks.lookup(local);
  if (!block || blocks.lookup(global) || !block.getWindow().contains(range))
    return op->emitOpError()
           << "must copy between global memory and the window of a block";
  TileBox cell = Tile(builder, block.getPartition()).getCell();
  TileBox share = cell.intersect(range);

  auto type = cast<stencil::FieldType>(global.getType());
  Placement whole{.memory = UnrealizedConversionCastOp::create(
                                builder, type.getMemRefType(), global)
                                .getResult(0)};
  for (int64_t first : type.getBoundsAttr().getLower())
    whole.origin.emplace_back(builder, first);
  Value inBlock = blocks.place(builder, local, cell).view(builder, share);
  return std::pair(inBlock, whole.view(builder, share));
}

LogicalResult lower(LoadOp load, Blocks &blocks) {
  ImplicitLocOpBuilder builder(load.getLoc(), load);
  auto views = buildShares(builder, load, blocks, load.getTarget(),
                           load.getSource(), load.getRange());
  if (failed(views))
    return failure();
  device::CopyOp::create(builder, views->second, views->first, GlobalChannel);
  // A run of loads waits for global memory only once.
  if (!isa_and_present<LoadOp>(load->getNextNode()))
    device::FenceOp::create(builder, device::UnitSet::channel(GlobalChannel));
  return success();
}

LogicalResult lower(StoreOp store, Blocks &blocks) {
  ImplicitLocOpBuilder builder(store.getLoc(), store);
  auto views = buildShares(builder, store, blocks, store.getSource(),
                           store.getTarget(), store.getRange());
  if (failed(views))
    return failure();
  device::FenceOp::create(builder, device::UnitSet::vector());
  device::CopyOp::create(builder, views->first, views->second, GlobalChannel);
  if (!isa_and_present<StoreOp>(store->getNextNode()))
    device::FenceOp::create(builder, device::UnitSet::channel(GlobalChannel));
  return success();
}

//===----------------------------------------------------------------------===//
// Applies
//===----------------------------------------------------------------------===//

/// How far `tap` reaches over one side of a cell.
int64_t getDepth(const Tap &tap, unsigned axis, Side side) {
  return std::max<int64_t>(0, side == Side::Low ? -tap.offset[axis]
                                                : tap.offset[axis]);
}

/// What a tile receives from one neighbour, or one chunk of that.
struct Incoming {
  FaceOp face;
  /// All that the taps over this side read, on any tile.
  Box footprint;
  TileBox points;
};

class ApplyLowering {
public:
  ApplyLowering(ApplyOp apply, Blocks &blocks, unsigned chunks)
      : apply(apply), blocks(blocks), chunks(chunks),
        builder(apply.getLoc(), apply), taps(getTaps(apply)),
        range(*apply.getRange()),
        partition(blocks.lookup(apply.getOuts().front()).getPartition()),
        cell(Tile(builder, partition).getCell()), share(cell.intersect(range)) {
  }

  void foldChunks(WeightedSum sum);
  void receiveIntoGhosts();

private:
  using ChunkBuilder = function_ref<void(Incoming &, const Placement &)>;

  /// An exchange of what the taps read of `field` across cuts, with an empty
  /// second region. Null if they read nothing there.
  ExchangeOp buildExchange(Value field, bool commutes, ChunkBuilder useChunk);
  /// Nothing if no tap reaches over that side.
  std::optional<Incoming> buildFace(Value field, unsigned axis, Side side);

  /// Overwrites the share with the bias and, if it can, takes one term along.
  void startSum(WeightedSum &sum);
  /// output += weight * tap, at `points`.
  void addTerm(const WeightedSum::Term &term, const Placement &source,
               const TileBox &points);
  /// The points of the share whose tap is in the cell, or in the chunk.
  TileBox getServedLocally(const Tap &tap);
  TileBox getServedBy(Incoming &chunk, const Tap &tap);

  bool crossesCut(const Tap &tap) const;
  llvm::SetVector<Value> getFields() const;
  Placement place(Value field) { return blocks.place(builder, field, cell); }
  Value view(Value field, const TileBox &points) {
    return place(field).view(builder, points);
  }
  Value viewAtShare(const Tap &tap) {
    return place(tap.field).view(builder, share, tap.offset);
  }

  ApplyOp apply;
  Blocks &blocks;
  unsigned chunks;
  ImplicitLocOpBuilder builder;
  SmallVector<Tap> taps;
  Box range;
  PartitionAttr partition;
  TileBox cell;
  /// The points that this tile computes.
  TileBox share;
};

bool ApplyLowering::crossesCut(const Tap &tap) const {
  return llvm::any_of(partition.getCrossing(tap.offset),
                      [](int64_t distance) { return distance != 0; });
}

llvm::SetVector<Value> ApplyLowering::getFields() const {
  llvm::SetVector<Value> fields;
  for (const Tap &tap : taps)
    fields.insert(tap.field);
  return fields;
}

std::optional<Incoming> ApplyLowering::buildFace(Value field, unsigned axis,
                                                 Side side) {
  std::optional<Box> footprint;
  int64_t depth = 0;
  for (const Tap &tap : taps) {
    if (tap.field != field || getDepth(tap, axis, side) == 0)
      continue;
    Box points = range.shift(tap.offset);
    footprint = footprint ? footprint->hull(points) : points;
    depth = std::max(depth, getDepth(tap, axis, side));
  }
  if (!footprint)
    return std::nullopt;

  // Sender and receiver lay the same slab against the cut between them.
  bool isLow = side == Side::Low;
  auto getSlab = [&](Index cut) {
    TileBox slab = cell;
    slab.lower[axis] = isLow ? cut - depth : cut;
    slab.upper[axis] = isLow ? cut : cut + depth;
    return slab.intersect(*footprint);
  };
  TileBox received = getSlab(isLow ? cell.lower[axis] : cell.upper[axis]);
  TileBox sent = getSlab(isLow ? cell.upper[axis] : cell.lower[axis]);

  stencil::Point bound = partition.getLargestShare(*footprint);
  bound[axis] = depth;
  SmallVector<Value> sizes = getValues(received.getSizes());
  auto face =
      FaceOp::create(builder, side, axis, sizes, bound, view(field, sent));
  return Incoming{face, *footprint, received};
}

ExchangeOp ApplyLowering::buildExchange(Value field, bool commutes,
                                        ChunkBuilder useChunk) {
  std::vector<Incoming> faces;
  for (unsigned axis = 0; axis < partition.getRank(); ++axis) {
    if (!partition.cuts(axis))
      continue;
    for (Side side : {Side::Low, Side::High})
      if (std::optional<Incoming> face = buildFace(field, axis, side))
        faces.push_back(std::move(*face));
  }
  if (faces.empty())
    return nullptr;

  auto exchange = ExchangeOp::create(
      builder, llvm::map_to_vector(faces, std::mem_fn(&Incoming::face)),
      partition, chunks, commutes);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(exchange.getChunkBlock());
  for (auto [number, incoming] : llvm::enumerate(faces)) {
    ExchangeOp::Chunk chunk = exchange.getChunk(number);
    unsigned axis = incoming.face.getChunkAxis();
    TileBox &points = incoming.points;
    points.upper[axis] = points.lower[axis] + Index(builder, chunk.end);
    points.lower[axis] = points.lower[axis] + Index(builder, chunk.begin);
    useChunk(incoming, {chunk.part, points.lower});
  }
  return exchange;
}

void ApplyLowering::startSum(WeightedSum &sum) {
  // An apply that works in place must read its output before it writes it.
  Value field = apply.getOuts().front();
  auto *first = llvm::find_if(sum.terms, [&](const WeightedSum::Term &term) {
    return term.tap.field == field;
  });
  if (first == sum.terms.end())
    first = llvm::find_if(sum.terms, [&](const WeightedSum::Term &term) {
      return !crossesCut(term.tap);
    });

  Value output = view(field, share);
  if (first == sum.terms.end()) {
    buildElementwise(builder, {}, output,
                     [&](ValueRange) { return SmallVector<Value>{sum.bias}; });
    return;
  }
  Value input = viewAtShare(first->tap);
  buildElementwise(builder, input, output, [&](ValueRange elements) {
    return SmallVector<Value>{
        math::FmaOp::create(builder, first->weight, elements[0], sum.bias)};
  });
  sum.terms.erase(first);
}

void ApplyLowering::addTerm(const WeightedSum::Term &term,
                            const Placement &source, const TileBox &points) {
  Value input = source.view(builder, points, term.tap.offset);
  Value output = view(apply.getOuts().front(), points);
  buildElementwise(builder, input, output, [&](ValueRange elements) {
    return SmallVector<Value>{
        math::FmaOp::create(builder, term.weight, elements[0], elements[1])};
  });
}

TileBox ApplyLowering::getServedLocally(const Tap &tap) {
  TileBox served = share;
  stencil::Point crossing = partition.getCrossing(tap.offset);
  for (auto [axis, distance] : llvm::enumerate(crossing)) {
    if (distance < 0)
      served.lower[axis] = max(share.lower[axis], cell.lower[axis] - distance);
    if (distance > 0)
      served.upper[axis] = min(share.upper[axis], cell.upper[axis] - distance);
  }
  return served;
}

TileBox ApplyLowering::getServedBy(Incoming &chunk, const Tap &tap) {
  TileBox served = chunk.points.unshift(tap.offset);
  for (unsigned axis = 0; axis < range.getRank(); ++axis) {
    // The core clips for each chunk, so it is spared where nothing sticks out.
    if (axis != chunk.face.getAxis() &&
        chunk.footprint.getSize(axis) == range.getSize(axis))
      continue;
    served.lower[axis] = max(served.lower[axis], share.lower[axis]);
    served.upper[axis] = min(served.upper[axis], share.upper[axis]);
  }
  return served;
}

/// The destination is the accumulator. A term that crosses a cut is split, so
/// that each point gets it once: from a chunk, or from the tile's own block.
///   before: out = a * u[0] + b * u[-1]
///   after:  out[:] = a * u[:]
///           halo.exchange commutes { out[0] += b * chunk }
///                             then { out[1:] += b * u[:-1] }
void ApplyLowering::foldChunks(WeightedSum sum) {
  IRMapping hoisted = UniformValues(apply).hoist(builder);
  sum.bias = hoisted.lookup(sum.bias);
  for (WeightedSum::Term &term : sum.terms)
    term.weight = hoisted.lookup(term.weight);
  startSum(sum);

  llvm::MapVector<Value, ExchangeOp> exchanges;
  for (Value field : getFields()) {
    auto fold = [&](Incoming &chunk, const Placement &buffer) {
      for (const WeightedSum::Term &term : sum.terms)
        if (term.tap.field == field &&
            getDepth(term.tap, chunk.face.getAxis(), chunk.face.getSide()) > 0)
          addTerm(term, buffer, getServedBy(chunk, term.tap));
    };
    if (ExchangeOp exchange = buildExchange(field, /*commutes=*/true, fold))
      exchanges[field] = exchange;
  }

  // Every local term hides some of an exchange: its own field's, if it has one.
  for (const WeightedSum::Term &term : sum.terms) {
    if (!exchanges.empty()) {
      ExchangeOp exchange = exchanges.lookup(term.tap.field);
      builder.setInsertionPointToEnd(
          (exchange ? exchange : exchanges.front().second).getLocalBlock());
    }
    Placement block = place(term.tap.field);
    addTerm(term, block, getServedLocally(term.tap));
  }
}

///   before: out = max(u[0], u[-1])
///   after:  halo.exchange { u[ghost] = chunk }
///                    then { out[:] = max(u[0:], u[-1:]) }
void ApplyLowering::receiveIntoGhosts() {
  ExchangeOp last;
  for (Value field : getFields()) {
    auto copy = [&](Incoming &chunk, const Placement &buffer) {
      Value input = buffer.view(builder, chunk.points);
      buildElementwise(
          builder, input, view(field, chunk.points),
          [](ValueRange elements) { return SmallVector<Value>{elements[0]}; });
    };
    if (ExchangeOp exchange = buildExchange(field, /*commutes=*/false, copy))
      last = exchange;
  }
  if (last)
    builder.setInsertionPointToEnd(last.getLocalBlock());

  auto inputs = llvm::map_to_vector(
      taps, [&](const Tap &tap) { return viewAtShare(tap); });
  auto outputs = llvm::map_to_vector(
      apply.getOuts(), [&](Value field) { return view(field, share); });
  buildElementwise(builder, apply, inputs, outputs, getValues(share.lower));
}

/// Whether the blocks are laid out as stencil-distribute would have them.
bool fitsBlocks(ApplyOp apply, const Blocks &blocks, bool needsGhosts) {
  BlockOp first = blocks.lookup(apply.getOuts().front());
  auto holds = [&](const Tap &tap) {
    BlockOp block = blocks.lookup(tap.field);
    if (!block || block.getPartition() != first.getPartition())
      return false;
    Ghosts ghosts = block.getGhosts();
    if (needsGhosts)
      ghosts.include(block.getPartition().getCrossing(tap.offset));
    return ghosts == block.getGhosts() &&
           block.getPartition().keepsAdjacent(tap.offset) &&
           block.getWindow().contains(apply.getRange()->shift(tap.offset));
  };
  auto holdsOutput = [&](Value field) {
    return holds({field, stencil::Point(apply.getRank(), 0)});
  };
  return llvm::all_of(apply.getOuts(), holdsOutput) &&
         llvm::all_of(getTaps(apply), holds);
}

LogicalResult lower(ApplyOp apply, Blocks &blocks, unsigned chunks) {
  if (std::optional<std::string> obstacle = findObstacle(apply))
    return apply.emitOpError() << "cannot run on the mesh: " << *obstacle;
  std::optional<WeightedSum> sum = WeightedSum::match(apply);
  if (!fitsBlocks(apply, blocks, /*needsGhosts=*/!sum))
    return apply.emitOpError()
           << "needs points that neither its blocks nor their neighbours hold";

  ApplyLowering lowering(apply, blocks, chunks);
  if (sum)
    lowering.foldChunks(std::move(*sum));
  else
    lowering.receiveIntoGhosts();
  return success();
}

struct ConvertStencilToHalo final
    : impl::ConvertStencilToHaloPassBase<ConvertStencilToHalo> {
  using Base::Base;

  void runOnOperation() override {
    WalkResult result = getOperation()->walk(
        [&](device::LaunchOp launch) { return WalkResult(convert(launch)); });
    if (result.wasInterrupted())
      signalPassFailure();
  }

  LogicalResult convert(device::LaunchOp launch) {
    SmallVector<Operation *> ops;
    launch.walk([&](Operation *op) {
      if (isa<LoadOp, StoreOp, ApplyOp>(op))
        ops.push_back(op);
    });
    Blocks blocks(launch);
    for (Operation *op : ops) {
      LogicalResult result =
          llvm::TypeSwitch<Operation *, LogicalResult>(op)
              .Case<LoadOp, StoreOp>([&](auto op) { return lower(op, blocks); })
              .Case([&](ApplyOp op) { return lower(op, blocks, chunks); });
      if (failed(result))
        return failure();
      op->erase();
    }
    blocks.replaceWithBuffers();
    return success();
  }
};

} // namespace
} // namespace hilt::halo
