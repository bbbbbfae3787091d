// Sparse tensors as lists of entries: to and from dense ones, and side by side.
#pragma once

#include "compiler/Support/Tensor.h"

namespace hilt {

/// The elements of a dense tensor that are not zero.
Tensor toSparse(const Tensor &dense);
/// The type must be within the limit of a dense tensor.
Tensor toDense(const Tensor &sparse);

/// `tensor`, with a zero wherever only one of `others` has an entry. Tensors
/// that are aligned with each other compare value by value. Dense ones, and
/// those of other shapes, add nothing.
Tensor align(const Tensor &tensor, llvm::ArrayRef<const Tensor *> others);

/// Whether the values of two tensors stand for the same elements.
inline bool areAligned(const Tensor &a, const Tensor &b) {
  return a.type == b.type && a.indices == b.indices;
}

} // namespace hilt
