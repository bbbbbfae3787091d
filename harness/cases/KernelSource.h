// The file that a kernel comes from: MLIR, or an ONNX model.
#pragma once

#include "compiler/Driver/Kernel.h"
#include "compiler/Import/Onnx/OnnxModel.h"

#include <variant>

namespace hilt {

/// An argument or a result. Those of an MLIR kernel have only a type.
using Port = OnnxPort;

/// The kernel for certain inputs.
struct Specialization {
  Kernel kernel;
  /// See Workload::filePrecision.
  std::optional<unsigned> filePrecision;
  std::vector<std::string> remarks;
  /// See Workload::qdqModel.
  std::optional<OnnxModel> qdqModel;
};

class KernelSource {
public:
  /// `entry` is as for Kernel::load(). A model takes none.
  static llvm::Expected<KernelSource> load(llvm::StringRef path,
                                           llvm::StringRef entry = "");

  bool isOnnx() const { return std::holds_alternative<OnnxModel>(contents); }
  llvm::StringRef getFileName() const { return fileName; }
  /// Of the contents, the entry and any external data, wherever they lie and
  /// whichever hilt reads them.
  const std::string &getHash() const { return hash; }

  llvm::ArrayRef<Port> getInputs() const { return inputs; }
  llvm::ArrayRef<Port> getOutputs() const { return outputs; }
  /// Of the inputs. Empty for an ONNX model.
  llvm::ArrayRef<SizeClasses::value_type> getSizeClasses() const;

  /// Equal for sets of inputs that one program serves: those with the same
  /// types, and the same values where these decide a shape.
  std::string getProgramKey(llvm::ArrayRef<Tensor> values) const;
  llvm::Expected<Specialization>
  specialize(llvm::ArrayRef<Tensor> values) const;

private:
  explicit KernelSource(const Kernel &kernel);
  KernelSource(const OnnxModel &model, std::string hash);

  std::variant<Kernel, OnnxModel> contents;
  std::string fileName;
  std::string hash;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

} // namespace hilt
