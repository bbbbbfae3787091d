// Which fields may share memory, and which operations may touch it.
#pragma once

#include "compiler/Dialect/Stencil/IR/Box.h"

#include "mlir/IR/Operation.h"
#include "mlir/IR/Value.h"

#include <optional>

namespace hilt::stencil {

/// Whether two fields or memrefs, as seen at one moment, may share memory.
/// Distinct are allocations, the arguments of a public function, and the
/// fields that a loop merely permutes, if they were distinct before it.
bool mayAlias(mlir::Value a, mlir::Value b);

/// Whether `op`, or anything nested in it, may write `range` of `field`, or any
/// of it if there is no range. The field is defined before `op`.
bool mayWrite(mlir::Operation *op, mlir::Value field,
              const std::optional<Box> &range = std::nullopt);
/// Likewise, whether it may read or write there.
bool mayTouch(mlir::Operation *op, mlir::Value field,
              const std::optional<Box> &range = std::nullopt);

} // namespace hilt::stencil
