// Reads and writes a tensor of an MLIR kernel, in the format that suits it.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/Support/Error.h"

namespace hilt {

/// Reads a .mtx or .tns file, and any other as .npy. The tensor has a shape
/// that `type` allows, and is sparse if both that and the file are. Errors are
/// Status::Invalid.
llvm::Expected<Tensor> readTensorFile(llvm::StringRef path,
                                      const TensorType &type);

/// ".npy" for a dense tensor, ".mtx" for a sparse matrix, and otherwise ".tns".
llvm::StringRef getFileEnding(const Tensor &tensor);
llvm::Error writeTensorFile(llvm::StringRef path, const Tensor &tensor);

} // namespace hilt
