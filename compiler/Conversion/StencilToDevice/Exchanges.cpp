#include "compiler/Conversion/StencilToDevice/Exchanges.h"

#include "compiler/Conversion/StencilToDevice/Elementwise.h"

using namespace mlir;

namespace hilt::halo {

Incoming ExchangeBuilder::buildFace(const Phase &phase, const FaceShape &shape,
                                    Index hop) {
  const auto &[axis, side, footprint, depth, thickness, bound] = shape;
  // Sender and receiver lay the same slab against the cut between them. With
  // each hop it lies further off, in what the sender received the hop before.
  bool isLow = side == Side::Low;
  AxisCuts cuts = partition.getCuts(axis);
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
    return slab.intersect(footprint);
  };
  TileBox received = getSlab(isLow ? cell.lower[axis] : cell.upper[axis]);
  TileBox sent = getSlab(isLow ? cell.upper[axis] : cell.lower[axis]);

  SmallVector<Value> sizes = getValues(received.getSizes());
  auto face = FaceOp::create(builder, side, axis, sizes, bound,
                             phase.block.view(builder, sent));
  return {face, footprint, received};
}

ExchangeOp ExchangeBuilder::buildHop(const Phase &phase, Index hop,
                                     bool commutes, ChunkUser useChunk) {
  std::vector<Incoming> faces;
  faces.reserve(phase.faces.size());
  for (const FaceShape &shape : phase.faces)
    faces.push_back(buildFace(phase, shape, hop));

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
  return buildHop({block, getFaces(partition, readings)}, Index(builder, 0),
                  /*commutes=*/true, useChunk);
}

/// A corner comes in two moves: the faces of the second axis are as wide as the
/// ghosts that those of the first have filled. A halo that is wider than a cell
/// comes in a loop of hops.
SmallVector<ExchangeOp, 2>
ExchangeBuilder::fillGhosts(const Placement &block,
                            ArrayRef<Reading> readings) {
  SmallVector<Phase, 2> phases{{block, getFaces(partition, readings)}};
  Ghosts corners;
  for (const Reading &reading : readings)
    if (partition.countCrossedAxes(reading.offset) > 1)
      corners.include(partition.getCrossing(reading.offset));
  if (corners != Ghosts()) {
    unsigned second = phases.front().faces.back().axis;
    auto isOnSecond = [&](const FaceShape &face) {
      return face.axis == second;
    };
    corners.below[second] = corners.above[second] = 0;
    phases.push_back({block, getFaces(partition, readings, corners), corners});
    llvm::erase_if(phases.front().faces, isOnSecond);
    llvm::erase_if(phases.back().faces, std::not_fn(isOnSecond));
  }

  auto copy = [&](Incoming &chunk, const Placement &buffer) {
    Value source = buffer.view(builder, chunk.points);
    buildMove(builder, source, block.view(builder, chunk.points));
  };
  SmallVector<ExchangeOp, 2> exchanges;
  for (const Phase &phase : phases) {
    int64_t hops = 1;
    for (const FaceShape &face : phase.faces)
      hops = std::max(hops, face.countHops());
    OpBuilder::InsertionGuard guard(builder);
    ExchangeOp exchange = buildHop(phase, enterLoop(Index(builder, hops)),
                                   /*commutes=*/false, copy);
    if (hops == 1)
      exchanges.push_back(exchange);
  }
  return exchanges;
}

} // namespace hilt::halo
