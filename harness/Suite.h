// All that one run covers: a workload for each data set or sample.
#pragma once

#include "harness/Workload.h"

namespace hilt {

struct Suite {
  /// Parses or imports the kernel, reads or generates every tensor, and
  /// quantises if that is asked for.
  static llvm::Expected<Suite> load(const WorkloadOptions &options);

  /// As getCaseName() gives it.
  std::string name;
  /// The built-in target for this kind of kernel.
  std::string defaultTarget;
  /// Never empty.
  std::vector<Workload> workloads;
  /// Whether they are the samples of a stack.
  bool isStack = false;

  uint64_t seed = 0;
  std::vector<std::string> remarks;
  /// Spent on importing, calibrating and quantising.
  double seconds = 0;
  /// As in Provenance.
  std::string kernelHash;
  std::string inputsHash;
};

} // namespace hilt
