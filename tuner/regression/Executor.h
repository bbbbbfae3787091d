// Carries out requests for runs, of kernels and of checks alike.
#pragma once

#include "harness/CheckProgram.h"
#include "tuner/records/Recording.h"

namespace hilt {

/// Keeps the last case loaded, and with it its references.
class Executor {
public:
  /// Loads the case unless it is the last one, and then the target, which is
  /// the case's default if the request names none. The inputs that are given as
  /// files must be the same in every request.
  llvm::Expected<std::shared_ptr<const Target>>
  prepare(const RunRequest &request);

  /// Checks are told that the parameters are `told`, unless that is null.
  RunResult run(const RunRequest &request,
                const std::vector<Setting> *told = nullptr);

private:
  llvm::Error load(const WorkloadOptions &workload);
  llvm::Expected<RunResult> tryRun(const RunRequest &request,
                                   const std::vector<Setting> *told);

  std::optional<std::pair<std::string, uint64_t>> loaded;
  std::optional<CheckProgram> checks;
  std::unique_ptr<Runner> runner;
};

} // namespace hilt
