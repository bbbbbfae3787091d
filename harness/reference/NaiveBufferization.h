// The meaning of tensors, written out as copies.
#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace hilt::reference {

/// Turns tensors into memrefs, of identity layout in signatures. It uses no
/// analysis: each operation that writes a tensor copies it first.
mlir::LogicalResult bufferizeNaively(mlir::ModuleOp module);

} // namespace hilt::reference
