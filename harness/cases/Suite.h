// All that one run covers: a workload for each data set or sample.
#pragma once

#include "harness/cases/Workload.h"

namespace hilt {

struct Suite : CaseInfo {
  /// Parses or imports the kernel, reads or generates every tensor, and
  /// quantises if that is asked for.
  static llvm::Expected<Suite> load(const WorkloadOptions &options);

  /// Never empty.
  std::vector<Workload> workloads = {};
  /// Whether they are the samples of a stack.
  bool isStack = false;
  /// Spent on importing, calibrating and quantising.
  double seconds = 0;
  /// As in Provenance.
  std::string inputsHash = {};
};

} // namespace hilt
