// Builds the exchanges that bring a tile what some applies read of one field
// beyond its cell.
#pragma once

#include "compiler/Conversion/StencilToDevice/Faces.h"
#include "compiler/Conversion/StencilToDevice/Geometry.h"

namespace hilt::halo {

/// What a tile receives from one neighbour, or one chunk of that.
struct Incoming {
  FaceOp face;
  /// All that the readings over this side need, on any tile.
  stencil::Box footprint;
  TileBox points;
};

class ExchangeBuilder {
public:
  /// Uses a chunk, which lies in the given buffer.
  using ChunkUser = llvm::function_ref<void(Incoming &, const Placement &)>;

  ExchangeBuilder(mlir::ImplicitLocOpBuilder &builder, PartitionAttr partition,
                  const TileBox &cell, unsigned chunks)
      : builder(builder), partition(partition), cell(cell), chunks(chunks) {}

  /// One exchange, for readings that each stay within reach of a neighbour. Its
  /// second region is empty, and commutes.
  ExchangeOp fold(const Placement &block, llvm::ArrayRef<Reading> readings,
                  ChunkUser useChunk);

  /// As many exchanges as it takes to fill the ghosts that the readings need.
  /// Returns those that run just once, in order, with empty second regions.
  llvm::SmallVector<ExchangeOp, 2> fillGhosts(const Placement &block,
                                              llvm::ArrayRef<Reading> readings);

private:
  /// Faces that travel together, as wide as a cell that is grown by `held`.
  struct Phase {
    const Placement &block;
    llvm::SmallVector<FaceShape, 4> faces;
    Ghosts held{};
  };

  ExchangeOp buildHop(const Phase &phase, Index hop, bool commutes,
                      ChunkUser useChunk);
  Incoming buildFace(const Phase &phase, const FaceShape &shape, Index hop);

  mlir::ImplicitLocOpBuilder &builder;
  PartitionAttr partition;
  const TileBox &cell;
  unsigned chunks;
};

} // namespace hilt::halo
