// A rectangular set of grid points.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <string>

namespace hilt::stencil {

/// A point or an offset: one integer per axis.
using Point = llvm::SmallVector<int64_t, 3>;

/// The points p with lower <= p < upper on every axis. Boxes and offsets that
/// meet in one call have the same rank.
struct Box {
  Point lower;
  Point upper;

  unsigned getRank() const { return lower.size(); }
  int64_t getSize(unsigned axis) const { return upper[axis] - lower[axis]; }
  Point getShape() const;
  int64_t getNumPoints() const;
  bool isEmpty() const;

  /// Every box contains an empty one.
  bool contains(const Box &other) const;
  bool overlaps(const Box &other) const { return !intersect(other).isEmpty(); }

  Box shift(llvm::ArrayRef<int64_t> offset) const;
  /// The common points, of which there may be none.
  Box intersect(const Box &other) const;
  /// The smallest box that contains both.
  Box hull(const Box &other) const;
  /// The box of lower rank that keeps only `axes`.
  Box project(llvm::ArrayRef<int64_t> axes) const;
  /// The points with p[axis] < index, and those with p[axis] >= index.
  Box below(unsigned axis, int64_t index) const;
  Box from(unsigned axis, int64_t index) const;

  /// The spelling in a type: "[0,8]x[-1,5]".
  std::string str() const;

  bool operator==(const Box &) const = default;
};

} // namespace hilt::stencil
