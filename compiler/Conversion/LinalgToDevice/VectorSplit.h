// Cuts a reduction with few results into parts that tiles can share.
#pragma once

#include "compiler/Conversion/LinalgToDevice/VectorWork.h"

namespace hilt::offload {

/// Work that does the same as some other, and all ops that were built for it,
/// last first.
struct SplitWork {
  llvm::SmallVector<VectorWork, 3> steps;
  llvm::SmallVector<mlir::Operation *> ops;
};

/// Builds, in front of `work`, ops that reduce about `parts` parts of its
/// longest reduction side by side and then combine them. Nothing if it has no
/// combiner, or no loop of static size to cut.
std::optional<SplitWork> splitReduction(const VectorWork &work, int64_t parts);

} // namespace hilt::offload
