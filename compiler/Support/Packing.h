// Between the entries of a sparse tensor and the arrays of its format.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/Support/Error.h"

namespace hilt {

struct PackedTensor {
  /// With the format and the occupancy.
  TensorType type;
  /// One of rank 1 for each of SparseFormat::getFields(). An `index` is an I64.
  std::vector<Tensor> fields;
};

/// The error is Status::Invalid. It says why the format cannot hold the tensor,
/// and names no file.
llvm::Expected<PackedTensor> pack(const Tensor &tensor,
                                  const SparseFormat &format);

/// Makes a sparse tensor fit to be an input, by giving it the type that pack()
/// does. As in MLIR, its blocks must be whole.
llvm::Error giveFormat(Tensor &tensor, const SparseFormat &format);

/// The types of the fields of an argument. A result has no occupancy, so its
/// fields have open sizes, and one more holds the sizes of its levels.
std::vector<TensorType> getFieldTypes(const TensorType &type);

/// Takes fields of the types that getFieldTypes() gives. The error is
/// Status::Mismatch, and says which rule of the format they break.
llvm::Expected<Tensor> unpack(llvm::ArrayRef<Tensor> fields,
                              const TensorType &type);

/// Likewise for the fields of all arguments and then of all results. A dense
/// tensor is its own field.
llvm::Expected<KernelOutputs>
unpackOutputs(std::vector<Tensor> fields, llvm::ArrayRef<TensorType> arguments,
              llvm::ArrayRef<TensorType> results);

} // namespace hilt
