// Matrix Market's .mtx files.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/raw_ostream.h"

namespace hilt {

/// Gives a sparse tensor of `type`'s element and of a shape that it allows. A
/// matrix of one row or one column also serves as a vector. Errors are
/// Status::Invalid, and name the line.
llvm::Expected<Tensor> parseMatrixMarket(llvm::MemoryBufferRef file,
                                         const TensorType &type);

/// Takes a sparse matrix.
void printMatrixMarket(const Tensor &matrix, llvm::raw_ostream &os);

} // namespace hilt
