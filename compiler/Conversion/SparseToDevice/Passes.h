// The pass that takes the sparsifier's loops onto the mesh.
#pragma once

#include "mlir/Pass/Pass.h"

namespace hilt::sparse {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Conversion/SparseToDevice/Passes.h.inc"

} // namespace hilt::sparse
