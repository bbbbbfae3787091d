// Cuts the dense loops of a traversal until its operands fit a scratchpad.
#pragma once

#include "compiler/Conversion/SparseToDevice/Plan.h"

namespace hilt::sparse {

/// Launches of one program, each of which goes through all entries, but only a
/// strip of the dense loops.
struct Strips {
  /// Of the first strip.
  Traversal traversal;
  Plan plan;
  /// How many there are along each loop.
  llvm::SmallVector<int64_t> counts;
};

/// What is left over along a loop gets a program of its own. None if even the
/// shortest strips do not fit.
llvm::SmallVector<Strips, 0> cutIntoStrips(const Traversal &traversal,
                                           const Machine &machine);

} // namespace hilt::sparse
