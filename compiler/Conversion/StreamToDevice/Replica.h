// The copy of a graph that a tile belongs to.
#pragma once

#include "compiler/Conversion/Utils/LaunchBuilder.h"
#include "compiler/Conversion/Utils/LoopNest.h"
#include "compiler/Dialect/Stream/Transforms/Placement.h"
#include "compiler/Dialect/Stream/Transforms/Rates.h"

namespace hilt::stream {

using offload::LaunchBuilder;
using offload::Span;

class Replica {
public:
  struct Position {
    Index x, y;
  };

  /// Gives the builder's launch its tiles.
  Replica(LaunchBuilder &builder, GraphOp graph, Rates rates,
          Placement placement);

  /// An i1: whether this is a tile of `stage`.
  mlir::Value runs(StageOp stage) const;
  /// The tile that runs `stage` for this copy.
  Position locate(StageOp stage) const;

  /// This copy's part of the rows of a stage, and of the source of a FIFO.
  Span getRows(StageOp stage) const;
  Span getElements(FifoOp fifo) const;

private:
  Span getPart(int64_t length, int64_t perBeat) const;

  LaunchBuilder &builder;
  Rates rates;
  Placement placement;
  /// The first of the copy's tiles.
  Position corner;
  /// The number of this tile's stage. An idle tile has one beyond them.
  Index role;
  /// The beats that earlier copies do, and that all other copies do.
  Index skippedBeats, sparedBeats;
};

} // namespace hilt::stream
