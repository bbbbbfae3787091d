// Writes a run's outputs as tensor files.
#pragma once

#include "harness/cases/Suite.h"

namespace hilt {

/// The folder holds the outputs of a suite's first data set and, if there are
/// several, a folder for each. The results of a stack are stacked instead, if
/// their shapes allow it.
class OutputFolder {
public:
  /// Outputs are written even if they are wrong, so this refuses a folder in
  /// which they would replace the files that say what is right.
  static llvm::Expected<OutputFolder> create(llvm::StringRef path,
                                             const Suite &suite);

  /// Takes the results, and the arguments that were or should have been
  /// written, of each workload in turn.
  llvm::Error add(const Workload &workload, const KernelOutputs &outputs,
                  const KernelOutputs &wanted);

private:
  /// Tensors by the names of their files.
  using Files = std::map<std::string, Tensor>;

  OutputFolder(llvm::StringRef path, const Suite &suite)
      : path(path), suite(&suite) {}

  llvm::Error write(llvm::StringRef subfolder, const Files &files) const;
  llvm::Error writeSamples() const;

  std::string path;
  const Suite *suite;
  std::vector<Files> samples;
};

} // namespace hilt
