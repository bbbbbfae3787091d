// How nested loops go through a range of addresses.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace hilt::stream {

/// The elements from `first` up to, but not with, `end`.
struct Interval {
  int64_t getLength() const { return end - first; }
  bool contains(Interval other) const {
    return first <= other.first && other.end <= end;
  }
  /// How many elements both have; negative if there is a gap between them.
  int64_t countCommon(Interval other) const;
  bool overlaps(Interval other) const { return countCommon(other) > 0; }
  Interval hull(Interval other) const;
  bool operator==(const Interval &) const = default;

  int64_t first = 0;
  int64_t end = 0;
};

/// The element of an operand at each point of some loops.
struct Walk {
  /// The walk through a dense array with a dimension for each of `loops`.
  static Walk pack(llvm::ArrayRef<int64_t> sizes,
                   llvm::ArrayRef<unsigned> loops);

  /// The hull of all that it touches, and of what the first row does.
  Interval getRange(llvm::ArrayRef<int64_t> sizes) const;
  Interval getFirstRow(llvm::ArrayRef<int64_t> sizes) const;
  /// The points of the loops along which it moves.
  int64_t countPoints(llvm::ArrayRef<int64_t> sizes) const;
  /// From a row to the next.
  int64_t getPitch() const { return strides.front(); }
  bool operator==(const Walk &) const = default;

  int64_t offset = 0;
  llvm::SmallVector<int64_t> strides;
};

/// How a flow divides among the rows of a stage.
struct Rows {
  /// The elements that pass before the first row: the padding of a result, or
  /// what fills the line buffer of an input.
  int64_t before = 0;
  /// Those that pass with each row.
  int64_t pitch = 0;
  /// Those after the last row: padding, or all results of a stage that reduces
  /// its rows. It is negative if the last row of an input is short.
  int64_t after = 0;
};

} // namespace hilt::stream
