// The files beside a model that hold the bytes of its tensors.
#pragma once

#include "llvm/Support/Error.h"

#include <onnx/onnx_pb.h>

#include <map>

namespace hilt::onnx_import {

/// Reads nothing outside the model's folder. A model that is a link has two
/// folders, as in ONNX Runtime: in a Hugging Face cache, the model and its data
/// are both links into one folder of blobs.
class ExternalData {
public:
  explicit ExternalData(llvm::StringRef modelPath) : modelPath(modelPath) {}

  /// The `size` bytes of `tensor`. Messages begin with `place`.
  llvm::Expected<std::vector<uint8_t>>
  read(const onnx::TensorProto &tensor, uint64_t size, llvm::StringRef place);

  /// The paths of those read so far, in the order of the model's names for
  /// them, which is the same wherever they lie.
  std::vector<std::string> getFiles() const;

private:
  llvm::Expected<std::string> find(llvm::StringRef location,
                                   llvm::StringRef place);

  std::string modelPath;
  /// Real paths, by location.
  std::map<std::string, std::string> files;
};

} // namespace hilt::onnx_import
