// The meaning of the stencil dialect, written out as loops.
#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace hilt::reference {

/// Lowers a module with inferred shapes to scf and memref. Every temp has a
/// buffer of its own and every load is a copy, so nothing here depends on an
/// analysis, and nothing is shared with the lowering for the device.
mlir::LogicalResult lowerStencilsNaively(mlir::ModuleOp module);

} // namespace hilt::reference
