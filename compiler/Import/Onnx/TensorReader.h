// Decodes TensorProtos, with their external data.
#pragma once

#include "compiler/Import/Onnx/Graph.h"

#include <onnx/onnx_pb.h>

#include <set>

namespace hilt::onnx_import {

/// Decodes the tensors of one file. Messages begin with `place`.
class TensorReader {
public:
  explicit TensorReader(llvm::StringRef path) : path(path) {}

  llvm::Expected<Tensor> read(const onnx::TensorProto &proto,
                              llvm::StringRef place);
  llvm::Expected<Tensor> read(const onnx::SparseTensorProto &proto,
                              llvm::StringRef place);

  /// These two tell of the tensors so far.
  unsigned getLeastPrecision() const { return leastPrecision; }
  const std::set<std::string> &getDataFiles() const { return dataFiles; }

private:
  /// Checks the shape, and counts the bytes against MaxModelBytes.
  llvm::Error reserve(const TensorType &type, llvm::StringRef place);
  llvm::Expected<std::vector<uint8_t>>
  readExternal(const onnx::TensorProto &proto, uint64_t size,
               llvm::StringRef place);

  std::string path;
  uint64_t reservedBytes = 0;
  unsigned leastPrecision = FullPrecision;
  std::set<std::string> dataFiles;
};

} // namespace hilt::onnx_import
