// Reads the tensor files of a kernel's arguments and results.
#pragma once

#include "harness/cases/KernelSource.h"
#include "harness/cases/Workload.h"
#include "harness/tensors/Samples.h"

namespace hilt {

/// Tensors with their paths, by the index of an argument or a result.
using LoadedFiles = std::map<unsigned, ExpectedFile>;

/// The arguments or the results of a kernel. All errors are Status::Invalid,
/// and begin with the path of the file.
class Ports {
public:
  static Ports getArguments(const KernelSource &source) {
    return {source.getInputs(), source.isOnnx(), /*areArguments=*/true};
  }
  static Ports getResults(const KernelSource &source) {
    return {source.getOutputs(), source.isOnnx(), /*areArguments=*/false};
  }

  /// Reads the files of a case, which must have the declared types. A model's
  /// declared outputs are mere hints, so those are not checked here. Files go
  /// by the names in them if all are names of these ports, and else by index.
  llvm::Expected<LoadedFiles> readCaseFiles(const TensorFiles &files) const;

  /// The files that `options` gives, all by index.
  llvm::Expected<TensorFiles> resolve(const WorkloadOptions &options) const;

  /// Reads a file that the user gives. For a model it may hold a stack, and any
  /// type whose values convert exactly; `remarks` gains a line on the latter.
  llvm::Expected<Samples> readUserFile(unsigned index, llvm::StringRef path,
                                       std::vector<std::string> &remarks) const;

private:
  Ports(llvm::ArrayRef<Port> ports, bool isOnnx, bool areArguments)
      : ports(ports), isOnnx(isOnnx), areArguments(areArguments) {}

  std::optional<unsigned> find(llvm::StringRef name) const;
  llvm::Error checkIndex(unsigned index, llvm::StringRef path) const;
  llvm::Expected<OnnxTensor> read(unsigned index, llvm::StringRef path) const;

  llvm::ArrayRef<Port> ports;
  bool isOnnx;
  bool areArguments;
};

/// Fails unless `file` has the element type of `type` and a shape it allows.
llvm::Error checkType(const ExpectedFile &file, const TensorType &type);

} // namespace hilt
