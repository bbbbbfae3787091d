// The entry function of a kernel, and its signature as the host sees it.
#pragma once

#include "compiler/Support/TensorType.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace hilt {

/// The one function with a body that no other calls, or else the one public
/// function. Emits an error, and returns null, if there is neither.
mlir::func::FuncOp getEntryFunction(mlir::ModuleOp module);

struct Signature {
  std::vector<TensorType> arguments;
  std::vector<TensorType> results;
};

/// Emits an error for a type that the host cannot pass or read.
mlir::FailureOr<Signature> getSignature(mlir::func::FuncOp entry);

/// The element of a tensor, memref, vector or field; a scalar is its own.
mlir::Type getElementType(mlir::Type type);

} // namespace hilt
