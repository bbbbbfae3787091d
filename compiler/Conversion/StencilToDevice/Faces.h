// What has to cross the cuts of a partition, at the most.
#pragma once

#include "compiler/Dialect/Halo/IR/Halo.h"

namespace hilt::halo {

/// The points of a range, each reading one field at one offset.
struct Reading {
  stencil::Box range;
  stencil::Point offset;
};

/// How far `offset` reaches over one side of a cell.
int64_t getDepth(llvm::ArrayRef<int64_t> offset, unsigned axis, Side side);

/// What some readings need from the neighbours on one side.
struct FaceShape {
  int64_t countHops() const { return llvm::divideCeilSigned(depth, hop); }

  unsigned axis;
  Side side;
  /// All that is read over this side, on any tile, and how far beyond the cut.
  stencil::Box footprint;
  int64_t depth = 0;
  /// How much of that depth one hop covers, and the most that a tile receives.
  int64_t hop = 0;
  stencil::Point bound;
};

/// One for each side of a cut that a reading reaches over. The faces are as
/// wide as a cell that is grown by `held`.
llvm::SmallVector<FaceShape, 4> getFaces(PartitionAttr partition,
                                         llvm::ArrayRef<Reading> readings,
                                         const Ghosts &held = {});

} // namespace hilt::halo
