// Boxes whose corners depend on the tile, and the IR that computes them.
#pragma once

#include "compiler/Dialect/Halo/IR/Halo.h"

#include "mlir/IR/Builders.h"

namespace hilt::halo {

/// An `index` value. Arithmetic on it folds where it can, and otherwise builds
/// ops wherever the builder stands at that moment.
class Index {
public:
  Index(mlir::ImplicitLocOpBuilder &builder, mlir::OpFoldResult value);
  Index(mlir::ImplicitLocOpBuilder &builder, int64_t constant);

  mlir::Value getValue() const { return value; }

  Index operator+(Index other) const;
  Index operator-(Index other) const;
  Index operator*(Index other) const;
  Index operator+(int64_t other) const { return *this + make(other); }
  Index operator-(int64_t other) const { return *this - make(other); }
  Index operator*(int64_t other) const { return *this * make(other); }
  /// For values that are not negative.
  Index operator/(int64_t divisor) const;
  Index operator%(int64_t divisor) const;

  friend Index min(Index a, Index b);
  friend Index max(Index a, Index b);
  friend Index min(Index a, int64_t b) { return min(a, a.make(b)); }
  friend Index max(Index a, int64_t b) { return max(a, a.make(b)); }

  /// An i1.
  mlir::Value equals(int64_t constant) const;
  /// `*this == constant ? then : otherwise`
  Index ifEqual(int64_t constant, Index then, Index otherwise) const;

private:
  Index make(int64_t constant) const { return {*builder, constant}; }
  template <typename Op>
  Index combine(Index other) const;

  mlir::ImplicitLocOpBuilder *builder;
  mlir::Value value;
};

using Indices = llvm::SmallVector<Index, stencil::MaxRank>;

llvm::SmallVector<mlir::Value> getValues(llvm::ArrayRef<Index> indices);
/// The same, but with attributes for constants.
llvm::SmallVector<mlir::OpFoldResult> getMixed(llvm::ArrayRef<Index> indices);

/// The points p with lower <= p < upper. It is empty if any upper bound is at
/// or below its lower one.
struct TileBox {
  /// The points that `offset` moves into this box.
  TileBox unshift(llvm::ArrayRef<int64_t> offset) const;
  TileBox intersect(const stencil::Box &other) const;
  Indices getSizes() const;

  Indices lower;
  Indices upper;
};

/// A memref whose first element stands for the point `origin`.
struct Placement {
  /// The subview that holds `box`, moved by `offset` if one is given.
  mlir::Value view(mlir::ImplicitLocOpBuilder &builder, const TileBox &box,
                   llvm::ArrayRef<int64_t> offset = {}) const;

  mlir::Value memory;
  Indices origin;
};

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
