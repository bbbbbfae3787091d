// Shares the outer loop of any nest of the sparsifier out among the cores.
#pragma once

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace hilt::sparse {

/// Whether each step of `loop` stores to elements of its own, and to no others.
bool hasIndependentSteps(mlir::scf::ForOp loop);

/// Moves `loop` into a launch, whose tiles take its steps in turn. Their cores
/// work on global memory.
void spreadSteps(mlir::scf::ForOp loop, int64_t columns, int64_t rows);

} // namespace hilt::sparse
