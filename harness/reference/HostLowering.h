// Lowers a kernel to the LLVM dialect for the host, by the plainest route.
#pragma once

#include "harness/reference/Checks.h"

namespace hilt::reference {

/// Calls the entry function. It takes a memref of identity layout for each
/// argument, of rank 0 for a scalar, and then a `memref<?xindex>`. For each
/// result it appends to that the sizes, then the address of the elements.
inline constexpr llvm::StringLiteral MainFunction = "hilt.main";

/// `module` comes from Kernel::specialize(). Gives the sites that the code's
/// runtime calls refer to, or emits an error.
mlir::FailureOr<std::vector<Site>> lowerForHost(mlir::ModuleOp module);

} // namespace hilt::reference
