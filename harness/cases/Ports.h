// Reads the tensor files of a kernel's arguments and results.
#pragma once

#include "harness/cases/KernelSource.h"
#include "harness/cases/Workload.h"
#include "harness/tensors/Samples.h"

namespace hilt {

/// Tensors with their paths, by the index of an argument or a result.
using LoadedFiles = std::map<unsigned, ExpectedFile>;

using Remarks = std::vector<std::string>;
/// Unless it is there already: data sets have much the same to say.
void addRemark(Remarks &remarks, std::string remark);

/// The arguments or the results of a kernel. All errors are Status::Invalid,
/// and begin with the path of the file. `remarks` gains a line for each file
/// that is converted.
class Ports {
public:
  static Ports getArguments(const KernelSource &source, Remarks &remarks) {
    return {source, /*areArguments=*/true, remarks};
  }
  static Ports getResults(const KernelSource &source, Remarks &remarks) {
    return {source, /*areArguments=*/false, remarks};
  }

  /// Reads the files of a case, as fitCaseFile() takes them. A model's declared
  /// outputs are mere hints, so those are left as they are. Files go by the
  /// names in them if all are names of these ports, and else by index.
  llvm::Expected<LoadedFiles> readCaseFiles(const TensorFiles &files) const;

  /// The files that `options` gives, all by index.
  llvm::Expected<TensorFiles> resolve(const WorkloadOptions &options) const;

  /// Reads a file that the user gives. For a model it may hold a stack.
  llvm::Expected<Samples> readUserFile(unsigned index,
                                       llvm::StringRef path) const;

private:
  Ports(const KernelSource &source, bool areArguments, Remarks &remarks)
      : ports(areArguments ? source.getInputs() : source.getOutputs()),
        isOnnx(source.isOnnx()), areArguments(areArguments), remarks(&remarks) {
  }

  std::optional<unsigned> find(llvm::StringRef name) const;
  llvm::Error checkIndex(unsigned index, llvm::StringRef path) const;
  llvm::Expected<OnnxTensor> read(unsigned index, llvm::StringRef path) const;

  llvm::ArrayRef<Port> ports;
  bool isOnnx;
  bool areArguments;
  Remarks *remarks;
};

/// Converts a case's file to the element type of `type`, and fails unless that
/// allows its shape. The tensors of an ONNX data set are never converted: they
/// state the types that an import must arrive at.
llvm::Error fitCaseFile(ExpectedFile &file, const TensorType &type,
                        Remarks &remarks);

} // namespace hilt
