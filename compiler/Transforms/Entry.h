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

/// Whether a result can stay where it is: its elements are row-major, at a
/// known offset in their buffer.
bool hasRowMajorPlace(mlir::MemRefType type);

/// The bytes in an array, or INT64_MAX if there are more. An open size counts
/// as 1.
int64_t getSaturatedBytes(llvm::ArrayRef<int64_t> shape, int64_t elementBytes);

} // namespace hilt
