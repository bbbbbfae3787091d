// What the tuner needs of a workload: a way to try it on one configuration.
#pragma once

#include "harness/Runner.h"

#include <functional>
#include <memory>

namespace hilt {

class Evaluator {
public:
  virtual ~Evaluator() = default;

  virtual std::string getDefaultTarget() const = 0;

  /// What a result on `target` will come from, known before any is computed.
  virtual llvm::Expected<Provenance>
  getProvenance(const Target &target) const = 0;

  /// What `bound_cycles` will be, if that can be told without compiling.
  virtual std::optional<uint64_t> getBoundCycles(const Config &config) = 0;

  /// Called in worker processes, each of which has its own copy of this object.
  virtual RunResult evaluate(std::shared_ptr<const Target> target,
                             llvm::ArrayRef<Setting> settings,
                             const RunOptions &options) = 0;
};

/// Must leave no thread running, since workers are forked afterwards.
using EvaluatorFactory =
    std::function<llvm::Expected<std::unique_ptr<Evaluator>>(
        const WorkloadOptions &)>;

/// Compiles the workload and simulates it, as `hilt run` does. Its files are
/// read here, once, so that editing them does not disturb a running sweep.
llvm::Expected<std::unique_ptr<Evaluator>>
createRtlEvaluator(const WorkloadOptions &options);

} // namespace hilt
