// An ONNX model: its signature, and its translation to MLIR.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hilt {

namespace onnx_import {
struct Graph;
} // namespace onnx_import

/// An input or an output, as the model declares it.
struct OnnxPort {
  std::string name;
  /// Open and symbolic sizes are Dynamic, and 16-bit floats are F32.
  TensorType type;
  /// If false, the shape of `type` is empty and any shape will do.
  bool hasRank = true;
  /// An output may leave its element type open too.
  bool hasElementType = true;
  /// The translation depends on the value of this input, which decides a shape
  /// or a mode. It stays an argument of the function all the same.
  bool decidesShape = false;
  /// Set if this input is a Gather's indices into an initializer: the least
  /// size of such an axis.
  std::optional<int64_t> indexLimit;
};

/// A model, specialised to its inputs.
struct OnnxTranslation {
  /// One func.func on statically shaped tensors, with an argument for each
  /// input and a result for each output. Locations name the file and the node.
  std::string mlir;
  /// Each begins with the name of the file.
  std::vector<std::string> remarks;
  /// The bits of significand of the narrowest float type in the model: 11 with
  /// float16, 8 with bfloat16, and else 24.
  unsigned leastPrecision = 24;
  /// Whether the model dequantises, so that the two readings may differ.
  bool dequantizes = false;
};

/// What the operators behind a DequantizeLinear compute on.
enum class QdqReading {
  /// Its integers, where they can. Their sums are exact, and suit crossbars.
  Integers,
  /// Its floats, as the model is written.
  Floats,
};

/// Immutable, cheap to copy and safe to share. Every error is Status::Invalid,
/// and begins with the name of the file.
class OnnxModel {
public:
  /// Reads protobuf's binary format or, if `path` ends in .txtpb, its text
  /// format. Refuses a malformed graph and unsupported operators.
  static llvm::Expected<OnnxModel> load(llvm::StringRef path);

  llvm::StringRef getFileName() const;
  /// The paths of the files that its external data came from.
  llvm::ArrayRef<std::string> getDataFiles() const;
  /// Without those that have an initializer.
  llvm::ArrayRef<OnnxPort> getInputs() const;
  llvm::ArrayRef<OnnxPort> getOutputs() const;

  /// Takes a tensor for each input, and checks it against the declaration.
  /// Only those that decide a shape need bytes.
  llvm::Expected<OnnxTranslation>
  translate(llvm::ArrayRef<Tensor> inputs,
            QdqReading reading = QdqReading::Integers) const;

private:
  explicit OnnxModel(std::shared_ptr<const onnx_import::Graph> graph)
      : graph(std::move(graph)) {}

  std::shared_ptr<const onnx_import::Graph> graph;
};

/// What a file with one TensorProto holds.
struct OnnxTensor {
  /// May be empty.
  std::string name;
  /// 16-bit floats are F32.
  Tensor tensor;

  /// Formats and errors are those of OnnxModel::load().
  static llvm::Expected<OnnxTensor> load(llvm::StringRef path);
};

} // namespace hilt
