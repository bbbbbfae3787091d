// Builds the exchanges that bring a tile what some applies read of one field
// beyond its cell.
#pragma once

#include "compiler/Conversion/StencilToDevice/Geometry.h"

namespace hilt::halo {

/// The points of a range, each reading at one offset.
struct Reading {
  stencil::Box range;
  stencil::Point offset;
};

/// How far `offset` reaches over one side of a cell.
int64_t getDepth(llvm::ArrayRef<int64_t> offset, unsigned axis, Side side);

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
  /// The exchanges along some axes, of slabs that are as wide as `held`.
  struct Phase {
    const Placement &block;
    llvm::ArrayRef<Reading> readings;
    stencil::Point axes;
    Ghosts held{};
  };

  ExchangeOp buildHop(const Phase &phase, Index hop, bool commutes,
                      ChunkUser useChunk);
  /// Nothing if no reading reaches over that side.
  std::optional<Incoming> buildFace(const Phase &phase, Index hop,
                                    unsigned axis, Side side);
  stencil::Point getCutAxes() const;

  mlir::ImplicitLocOpBuilder &builder;
  PartitionAttr partition;
  const TileBox &cell;
  unsigned chunks;
};

} // namespace hilt::halo
