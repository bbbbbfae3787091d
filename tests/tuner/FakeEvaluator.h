// Stands in for the compiler and the simulator.
#pragma once

#include "compiler/Support/Files.h"
#include "tuner/Evaluator.h"

namespace hilt::test {

/// Any file is a kernel, and its text is its hash. A feasible point passes in
/// 1000 / hw.lanes + sw.chunks cycles.
class FakeEvaluator final : public Evaluator {
public:
  struct Behaviour {
    std::string inputsHash = "inputs";
    std::string rtlHash = "rtl";
    std::string hiltBuild = "build";
    /// Without it, no two trials are twins.
    std::function<RunKey(const Config &)> getRunKey = nullptr;
    /// Called last for each trial that is not skipped, in the worker.
    std::function<void(const Config &, const RunOptions &, RunResult &)> amend =
        [](const Config &, const RunOptions &, RunResult &) {};
  };

  static EvaluatorFactory getFactory(const Behaviour &behaviour) {
    return [behaviour](const WorkloadOptions &options)
               -> llvm::Expected<std::unique_ptr<Evaluator>> {
      auto kernel = readFile(options.path, /*maxBytes=*/1 << 20);
      if (!kernel)
        return kernel.takeError();
      return std::make_unique<FakeEvaluator>(
          behaviour, Provenance{.kernelHash = (*kernel)->getBuffer().str(),
                                .inputsHash = behaviour.inputsHash,
                                .rtlHash = behaviour.rtlHash,
                                .hiltBuild = behaviour.hiltBuild,
                                .seed = options.seed});
    };
  }

  FakeEvaluator(Behaviour behaviour, Provenance provenance)
      : behaviour(std::move(behaviour)), provenance(std::move(provenance)) {}

  std::string getDefaultTarget() const override { return "stencil"; }

  llvm::Expected<Provenance> getProvenance(const Target &) const override {
    return provenance;
  }

  std::optional<uint64_t> getBoundCycles(const Config &) override {
    return std::nullopt;
  }

  RunResult evaluate(std::shared_ptr<const Target> target,
                     llvm::ArrayRef<Setting> settings,
                     const RunOptions &options) override {
    Config config = llvm::cantFail(Config::createUnchecked(target, settings));
    RunResult result{.provenance = provenance};
    if (behaviour.getRunKey && options.isKnown) {
      result.runKey = behaviour.getRunKey(config);
      result.wasSkipped = options.isKnown(result.runKey);
      if (result.wasSkipped)
        return result;
    }
    if (llvm::Error error = config.checkFeasible())
      result.setFailure(std::move(error));
    else
      result.cycles =
          1000 / config.getInteger("hw.lanes") + config.getInteger("sw.chunks");
    behaviour.amend(config, options, result);
    return result;
  }

private:
  Behaviour behaviour;
  Provenance provenance;
};

} // namespace hilt::test
