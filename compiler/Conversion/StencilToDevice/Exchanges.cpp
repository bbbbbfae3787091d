#include "compiler/Conversion/StencilToDevice/Exchanges.h"

#include "compiler/Conversion/StencilToDevice/Elementwise.h"

using namespace mlir;

namespace hilt::halo {

using stencil::Box;
using stencil::Point;

int64_t getDepth(ArrayRef<int64_t> offset, unsigned axis, Side side) {
  return std::max<int64_t>(0, side == Side::Low ? -offset[axis] : offset[axis]);
}

Point ExchangeBuilder::getCutAxes() const {
  Point axes;
  for (unsigned axis = 0; axis < partition.getRank(); ++axis)
    if (partition.cuts(axis))
      axes.push_back(axis);
  return axes;
}

std::optional<Incoming> ExchangeBuilder::buildFace(const Phase &phase,
                                                   Index hop, unsigned axis,
                                                   Side side) {
  std::optional<Box> footprint;
  int64_t depth = 0;
  for (const auto &[range, offset] : phase.readings) {
    if (getDepth(offset, axis, side) == 0)
      continue;
    Box points = range.shift(offset);
    footprint = footprint ? footprint->hull(points) : points;
    depth = std::max(depth, getDepth(offset, axis, side));
  }
  if (!footprint)
    return std::nullopt;

  // Sender and receiver lay the same slab against the cut between them. With
  // each hop it lies further off, in what the sender received the hop before.
  bool isLow = side == Side::Low;
  AxisCuts cuts = partition.getCuts(axis);
  int64_t thickness = cuts.getHop(depth);
  Index near = min(hop * thickness, depth);
  Index far = min((hop + 1) * thickness, depth);
  auto getSlab = [&](Index cut) {
    // A border tile reads nothing, and has no one behind it who would.
    if ((isLow ? cuts.ringAbove : cuts.ringBelow) != 0)
      cut = cut.ifEqual(isLow ? cuts.lower + cuts.size : cuts.lower,
                        Index(builder, isLow ? OpenEnd : -OpenEnd), cut);
    TileBox slab = cell.grow(phase.held);
    slab.lower[axis] = isLow ? cut - far : cut + near;
    slab.upper[axis] = isLow ? cut - near : cut + far;
    return slab.intersect(*footprint);
  };
  TileBox received = getSlab(isLow ? cell.lower[axis] : cell.upper[axis]);
  TileBox sent = getSlab(isLow ? cell.upper[axis] : cell.lower[axis]);

  Point bound = partition.getLargestShare(*footprint, phase.held);
  bound[axis] = thickness;
  SmallVector<Value> sizes = getValues(received.getSizes());
  auto face = FaceOp::create(builder, side, axis, sizes, bound,
                             phase.block.view(builder, sent));
  return Incoming{face, *footprint, received};
}

ExchangeOp ExchangeBuilder::buildHop(const Phase &phase, Index hop,
                                     bool commutes, ChunkUser useChunk) {
  std::vector<Incoming> faces;
  for (int64_t axis : phase.axes)
    for (Side side : {Side::Low, Side::High})
      if (std::optional<Incoming> face = buildFace(phase, hop, axis, side))
        faces.push_back(std::move(*face));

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

ExchangeOp ExchangeBuilder::fold(const Placement &block,
                                 ArrayRef<Reading> readings,
                                 ChunkUser useChunk) {
  return buildHop({block, readings, getCutAxes()}, Index(builder, 0),
                  /*commutes=*/true, useChunk);
}

/// A corner comes in two moves: the faces of the second axis are as wide as the
/// ghosts that those of the first have filled. A halo that is wider than a cell
/// comes in a loop of hops.
SmallVector<ExchangeOp, 2>
ExchangeBuilder::fillGhosts(const Placement &block,
                            ArrayRef<Reading> readings) {
  Ghosts reach, corners;
  for (const Reading &reading : readings) {
    reach.include(partition.getCrossing(reading.offset));
    if (partition.countCrossedAxes(reading.offset) > 1)
      corners.include(partition.getCrossing(reading.offset));
  }
  SmallVector<Phase, 2> phases{{block, readings, getCutAxes()}};
  if (corners != Ghosts()) {
    int64_t second = phases.front().axes.pop_back_val();
    corners.below[second] = corners.above[second] = 0;
    phases.push_back({block, readings, {second}, corners});
  }

  auto copy = [&](Incoming &chunk, const Placement &buffer) {
    Value source = buffer.view(builder, chunk.points);
    buildMove(builder, source, block.view(builder, chunk.points));
  };
  SmallVector<ExchangeOp, 2> exchanges;
  for (const Phase &phase : phases) {
    int64_t hops = 1;
    for (int64_t axis : phase.axes)
      if (int64_t depth = std::max(reach.below[axis], reach.above[axis]))
        hops =
            std::max(hops, llvm::divideCeilSigned(
                               depth, partition.getCuts(axis).getHop(depth)));
    if (hops == 1) {
      exchanges.push_back(
          buildHop(phase, {builder, 0}, /*commutes=*/false, copy));
      continue;
    }
    OpBuilder::InsertionGuard guard(builder);
    buildHop(phase, enterLoop(builder, hops), /*commutes=*/false, copy);
  }
  return exchanges;
}

} // namespace hilt::halo
