// Reads a traversal off the sparsifier's loops.
#pragma once

#include "compiler/Conversion/SparseToDevice/Traversal.h"
#include "compiler/Conversion/Utils/Overlaps.h"

#include "llvm/Support/Error.h"

namespace hilt::sparse {

/// `root` is the outermost loop of a nest, and stays as it is. The error says
/// why the nest is no traversal.
llvm::Expected<Traversal> raiseLoops(mlir::Operation *root,
                                     const offload::Overlaps &overlaps);

} // namespace hilt::sparse
