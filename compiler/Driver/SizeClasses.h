// Which sizes of a kernel's arguments must be equal.
#pragma once

#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace mlir::func {
class FuncOp;
} // namespace mlir::func

namespace hilt {

/// A number for each dimension of each argument. Dimensions with the same
/// number have the same size.
using SizeClasses = std::vector<llvm::SmallVector<unsigned, 4>>;

/// Follows the sizes through linalg ops, elementwise ops, casts and loops.
SizeClasses findSizeClasses(mlir::func::FuncOp entry);

} // namespace hilt
