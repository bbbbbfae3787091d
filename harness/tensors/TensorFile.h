// Reads and writes a tensor in the format that suits it.
#pragma once

#include "compiler/Support/Tensor.h"
#include "harness/tensors/Npy.h"

#include "llvm/Support/Error.h"

namespace hilt {

/// Reads a .mtx or .tns file as `type`, with a shape that it allows, and sparse
/// if it is. Any other file is a .npy, which has a type and a shape of its own.
/// Errors are Status::Invalid.
llvm::Expected<Tensor> readTensorFile(llvm::StringRef path,
                                      const TensorType &type,
                                      CheckType checkNpy = nullptr);

/// `cause` as a fault of the file at `path`.
llvm::Error addPath(llvm::StringRef path, llvm::Error cause);

/// ".npy" for a dense tensor, ".mtx" for a sparse matrix, and otherwise ".tns".
llvm::StringRef getFileEnding(const Tensor &tensor);
llvm::Error writeTensorFile(llvm::StringRef path, const Tensor &tensor);

} // namespace hilt
