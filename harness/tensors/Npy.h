// NumPy's .npy files.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/raw_ostream.h"

namespace hilt {

/// Reads an array of `type`'s element type and of a shape that it allows, in
/// either order and either byte order. A signless type takes unsigned integers
/// of its width bit for bit. Errors are Status::Invalid.
llvm::Expected<Tensor> parseNpy(llvm::MemoryBufferRef file,
                                const TensorType &type);
llvm::Expected<Tensor> readNpy(llvm::StringRef path, const TensorType &type);
/// Reads any array as the type that it has, but float16 as F32.
llvm::Expected<Tensor> readNpy(llvm::StringRef path);

void printNpy(const Tensor &tensor, llvm::raw_ostream &os);

} // namespace hilt
