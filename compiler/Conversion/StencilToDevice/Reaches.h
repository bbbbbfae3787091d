// Which points around a block a run of applies reads and computes for it.
#pragma once

#include "compiler/Conversion/StencilToDevice/Usage.h"

namespace hilt::halo {

/// What it takes to compute the stored points of a block. A reach is a box of
/// offsets: those at which points are needed, seen from a point of the block.
struct Reaches {
  explicit Reaches(const GroupUsage &usage);

  /// The reach that leaves a block as it is.
  static stencil::Box getOwnPoint(unsigned rank);

  /// Whether one block might load what another has already stored.
  bool hasRace(const GroupUsage &usage) const;

  /// The hull of all that is stored, which the blocks divide.
  stencil::Box domain;
  /// What each apply computes, and what each field's buffer holds.
  llvm::SmallVector<stencil::Box> applies;
  llvm::SmallVector<stencil::Box> fields;
};

} // namespace hilt::halo
