// Puts together the inputs of each run: from the case, the user and the seed.
#pragma once

#include "harness/cases/KernelSource.h"
#include "harness/cases/Workload.h"

namespace hilt {

struct DataSets {
  /// A set for each of the case's or, if the user gives files, for each sample
  /// in those. There is at least one.
  static llvm::Expected<DataSets> load(const KernelSource &source,
                                       const Case &files,
                                       const WorkloadOptions &options);

  std::vector<DataSet> sets;
  /// Whether they are the samples of a stack.
  bool isStack = false;
  /// Whether any input comes from the seed.
  bool hasGenerated = false;
  /// What the user should know about where the tensors came from.
  std::vector<std::string> remarks;
};

} // namespace hilt
