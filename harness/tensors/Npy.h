// NumPy's .npy files.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/raw_ostream.h"

namespace hilt {

/// Sees the type that a header claims, before any element is read.
using CheckType = llvm::function_ref<llvm::Error(const TensorType &)>;

/// Reads an array in either order and either byte order, as the type that it
/// has. float16 becomes F32, and long doubles and complex numbers become floats
/// if that changes no value. Errors are Status::Invalid.
llvm::Expected<Tensor> parseNpy(llvm::MemoryBufferRef file,
                                CheckType check = nullptr);
llvm::Expected<Tensor> readNpy(llvm::StringRef path, CheckType check = nullptr);

void printNpy(const Tensor &tensor, llvm::raw_ostream &os);

} // namespace hilt
