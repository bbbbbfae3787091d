// Boxes whose corners depend on the tile, and the IR that computes them.
#pragma once

#include "compiler/Dialect/Halo/IR/Halo.h"
#include "compiler/Dialect/Utils/Index.h"

namespace hilt::halo {

using Indices = llvm::SmallVector<Index, stencil::MaxRank>;

/// The points p with lower <= p < upper. No upper bound is below its lower one.
struct TileBox {
  /// All that the points of this box read at the offsets of `reach`.
  TileBox grow(const stencil::Box &reach) const;
  TileBox grow(const Ghosts &ghosts) const;
  TileBox intersect(const stencil::Box &other) const;
  /// The nearest coordinate on `axis` from the lower to the upper bound.
  Index clamp(unsigned axis, Index coordinate) const;
  /// Keeps what lies from `first` to below `end` on `axis`.
  void clip(unsigned axis, Index first, Index end);
  /// The box of lower rank that keeps only `axes`.
  TileBox project(llvm::ArrayRef<int64_t> axes) const;
  Indices getSizes() const;

  Indices lower;
  Indices upper;
};

/// A memref whose first element stands for the point `origin`.
struct Placement {
  /// All of a field in global memory.
  static Placement ofField(mlir::ImplicitLocOpBuilder &builder,
                           mlir::Value field);

  /// The subview that holds `box`, moved by `offset` if one is given.
  mlir::Value view(mlir::ImplicitLocOpBuilder &builder, const TileBox &box,
                   llvm::ArrayRef<int64_t> offset = {}) const;

  mlir::Value memory;
  Indices origin;
};

/// No offset between two addressable points moves this into a field.
constexpr int64_t OpenEnd = 4 * MaxCoordinate;

/// The place in a partition of the tile that runs the builder's code, which
/// must be inside a launch.
class Tile {
public:
  struct Position {
    Index x, y;
  };

  Tile(mlir::ImplicitLocOpBuilder &builder, PartitionAttr partition);

  /// The points that the tile owns. An open end lies far outside every field.
  TileBox getCell() const;
  /// The owner of the next cell on `side`, or this tile if there is none.
  Position getNeighbour(unsigned axis, Side side) const;
  /// An i1: whether the tile is on the partition's ring.
  mlir::Value isBorder() const;

private:
  /// The number of the tile's cell along a cut axis.
  Index getCellNumber(unsigned axis) const;
  /// Odd columns of a winding path run backwards. This is its own inverse.
  Index wind(Index column, Index row) const;
  bool isWinding() const;

  mlir::ImplicitLocOpBuilder &builder;
  PartitionAttr partition;
  Position position;
};

} // namespace hilt::halo
