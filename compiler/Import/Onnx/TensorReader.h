// Decodes TensorProtos, with their external data.
#pragma once

#include "compiler/Import/Onnx/ExternalData.h"
#include "compiler/Import/Onnx/Graph.h"

#include <onnx/onnx_pb.h>

namespace hilt::onnx_import {

/// Decodes the tensors of one file. Messages begin with `place`.
class TensorReader {
public:
  explicit TensorReader(llvm::StringRef path) : external(path) {}

  llvm::Expected<Tensor> read(const onnx::TensorProto &proto,
                              llvm::StringRef place);
  llvm::Expected<Tensor> read(const onnx::SparseTensorProto &proto,
                              llvm::StringRef place);

  /// These two tell of the tensors so far.
  unsigned getLeastPrecision() const { return leastPrecision; }
  std::vector<std::string> getDataFiles() const { return external.getFiles(); }

private:
  /// Checks the shape, and counts the bytes against MaxModelBytes.
  llvm::Error reserve(const TensorType &type, llvm::StringRef place);

  ExternalData external;
  uint64_t reservedBytes = 0;
  unsigned leastPrecision = FullPrecision;
};

} // namespace hilt::onnx_import
