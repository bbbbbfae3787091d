// FROSTT's .tns files.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/raw_ostream.h"

namespace hilt {

/// Gives a sparse tensor of `type`'s element and of a shape that it allows.
/// Without a header, an open size is the largest index. Errors are
/// Status::Invalid, and name the line.
llvm::Expected<Tensor> parseFrostt(llvm::MemoryBufferRef file,
                                   const TensorType &type);

/// Both take a sparse tensor. The first writes a header with the sizes.
void printFrostt(const Tensor &tensor, llvm::raw_ostream &os);
void printEntries(const Tensor &tensor, llvm::raw_ostream &os);

} // namespace hilt
