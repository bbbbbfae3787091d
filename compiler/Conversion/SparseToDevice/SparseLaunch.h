// Builds the launch of a traversal.
#pragma once

#include "compiler/Conversion/SparseToDevice/Plan.h"

namespace hilt::sparse {

/// Inserts it before the traversal's loops, and leaves those as they are.
void emitLaunch(const Traversal &traversal, const Plan &plan);

} // namespace hilt::sparse
