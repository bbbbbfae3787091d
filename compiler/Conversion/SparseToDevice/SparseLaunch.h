// Builds the launch of a traversal.
#pragma once

#include "compiler/Conversion/SparseToDevice/Strips.h"

namespace hilt::sparse {

/// Inserts it before the traversal's loops, and leaves those as they are.
void emitLaunch(const Strips &strips);

} // namespace hilt::sparse
