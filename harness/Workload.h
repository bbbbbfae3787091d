// A kernel with its inputs and the outputs that are expected of it.
#pragma once

#include "compiler/Driver/Kernel.h"
#include "compiler/Support/Tensor.h"
#include "harness/Case.h"

#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace hilt {

struct WorkloadOptions {
  /// A case folder or a kernel file.
  std::string path;
  /// Files by the index of their argument. They take the place of the case's,
  /// and if that changes a value its expected files no longer apply.
  TensorFiles inputs;
  /// Of the inputs that no file gives.
  uint64_t seed = 0;
  /// For a workload that is compiled but never run: an input that no file gives
  /// gets no bytes, and the inputs no hash.
  bool typesOnly = false;
};

struct ExpectedFile {
  std::string path;
  Tensor tensor;
};

struct Workload {
  /// Parses the kernel, and reads or generates every tensor.
  static llvm::Expected<Workload> load(const WorkloadOptions &options);

  std::vector<TensorType> getInputTypes() const;
  bool hasExpectedFiles() const {
    return !expectedArguments.empty() || !expectedResults.empty();
  }

  /// As getCaseName() gives it.
  std::string name;
  Kernel kernel;
  /// The built-in target for this kind of kernel.
  std::string defaultTarget;

  std::vector<Tensor> inputs;
  uint64_t seed = 0;
  /// By the index of the argument or the result.
  std::map<unsigned, ExpectedFile> expectedArguments;
  std::map<unsigned, ExpectedFile> expectedResults;

  /// What the user should know about where the tensors came from.
  std::vector<std::string> remarks;
  /// As in Provenance.
  std::string kernelHash;
  std::string inputsHash;
};

} // namespace hilt
