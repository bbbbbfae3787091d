// Which static accesses a `stencil.dyn_access` may be, in each part of a range.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include <set>
#include <vector>

namespace hilt::stencil {

/// The dynamic accesses of an apply, in the order that numbers them below.
llvm::SmallVector<DynAccessOp> getDynAccesses(ApplyOp apply);

using Offsets = std::set<int64_t>;

/// A stretch of one axis, and for each dynamic access the offsets that it may
/// have there. Each of them stays inside the field along the whole stretch.
struct Segment {
  int64_t begin;
  int64_t end;
  std::vector<Offsets> candidates;
};

/// A box of an apply's range: one segment of each axis.
struct Cell {
  Box getRange() const;
  /// The static accesses that the `i`th dynamic one may be. There are none if
  /// it could only leave its field.
  uint64_t countCandidates(unsigned i) const;
  /// The points that those read, given that there are some.
  Box getFootprint(unsigned i) const;

  llvm::SmallVector<Segment, MaxRank> segments;
};

struct CellLimits {
  /// For one access in one cell.
  unsigned maxCandidates;
  unsigned maxCells;
};

/// Cuts the range of a rolled apply on fields, whose block has been simplified.
/// Gives no cells if they would exceed `limits`, or MaxDraftOps once expanded.
std::vector<Cell> cutRange(ApplyOp apply, const CellLimits &limits);

} // namespace hilt::stencil
