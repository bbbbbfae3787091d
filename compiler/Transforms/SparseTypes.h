// Between MLIR's sparse encodings and the formats that the host packs.
#pragma once

#include "compiler/Support/TensorType.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensorType.h"
#include "llvm/Support/Error.h"

#include <map>

namespace hilt {

/// Whether any value in `root` is a sparse tensor.
bool hasSparseTensors(mlir::Operation *root);

/// For each dimension of a sparse tensor; 0 if it has no blocks.
llvm::SmallVector<unsigned>
getBlockSizes(const mlir::sparse_tensor::SparseTensorType &type);

/// The error says why the host cannot pack such tensors.
llvm::Expected<SparseFormat>
getFormat(mlir::sparse_tensor::SparseTensorEncodingAttr encoding);

/// `format`, and what `encoding` says of the values.
mlir::sparse_tensor::SparseTensorEncodingAttr
withFormat(mlir::sparse_tensor::SparseTensorEncodingAttr encoding,
           const SparseFormat &format);

/// What the input of a sparse argument is like.
struct SparseInput {
  llvm::SmallVector<int64_t> levelSizes;
  /// Of each field.
  llvm::SmallVector<int64_t> lengths;
  Occupancy occupancy;
};

/// These keep it in the entry's attribute `hilt.sparse_inputs`, by the number
/// of the argument. The argument's own attributes would not outlive the
/// sparsifier.
void setSparseInputs(mlir::func::FuncOp entry,
                     llvm::ArrayRef<TensorType> types);
std::map<unsigned, SparseInput> getSparseInputs(mlir::func::FuncOp entry);

} // namespace hilt
