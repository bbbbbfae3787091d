#include "tuner/regression/Executor.h"

namespace hilt {

/// It has every unit that checks may need.
static constexpr llvm::StringRef TargetOfChecks = "pim";

llvm::Error Executor::load(const WorkloadOptions &workload) {
  const std::pair wanted(workload.path, workload.seed);
  if (loaded == wanted)
    return llvm::Error::success();
  loaded.reset();
  checks.reset();
  runner.reset();
  if (findChecks(workload.path)) {
    if (llvm::Error error = CheckProgram::load(workload.path).moveInto(checks))
      return error;
  } else {
    llvm::Expected<Suite> suite = Suite::load(workload);
    if (!suite)
      return suite.takeError();
    runner = std::make_unique<Runner>(std::move(*suite));
  }
  loaded = wanted;
  return llvm::Error::success();
}

llvm::Expected<std::shared_ptr<const Target>>
Executor::prepare(const RunRequest &request) {
  if (llvm::Error error = load(request.workload))
    return error;
  if (!request.target.empty())
    return Target::load(request.target);
  return Target::load(runner ? llvm::StringRef(runner->getSuite().defaultTarget)
                             : TargetOfChecks);
}

llvm::Expected<RunResult> Executor::tryRun(const RunRequest &request,
                                           const std::vector<Setting> *told) {
  auto target = prepare(request);
  if (!target)
    return target.takeError();
  if (runner)
    return runner->run(*target, request.settings, request.options);
  llvm::Expected<Config> config = Config::create(*target, request.settings);
  if (!config)
    return config.takeError();
  llvm::Expected<Config> claimed =
      Config::create(*target, told ? *told : request.settings);
  if (!claimed)
    return claimed.takeError();
  return checks->run(*config, *claimed, request.options);
}

RunResult Executor::run(const RunRequest &request,
                        const std::vector<Setting> *told) {
  RunResult result{.workload = request.workload.getName(),
                   .target = request.target};
  if (llvm::Error error = tryRun(request, told).moveInto(result))
    result.setFailure(std::move(error));
  return result;
}

} // namespace hilt
