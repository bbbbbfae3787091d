#include "tuner/Evaluator.h"

#include "compiler/Analysis/Bound.h"
#include "compiler/Driver/Compiler.h"
#include "compiler/Driver/Formats.h"
#include "harness/sim/Model.h"

namespace hilt {
namespace {

class RtlEvaluator final : public Evaluator {
public:
  explicit RtlEvaluator(Suite suite) : runner(std::move(suite)) {}

  std::string getDefaultTarget() const override {
    return runner.getSuite().defaultTarget;
  }

  llvm::Expected<Provenance>
  getProvenance(const Target &target) const override {
    llvm::Expected<std::string> rtlHash = hashRtl(target);
    if (!rtlHash)
      return rtlHash.takeError();
    const Suite &suite = runner.getSuite();
    return Provenance{.kernelHash = suite.kernelHash,
                      .inputsHash = suite.inputsHash,
                      .rtlHash = *rtlHash,
                      .seed = suite.seed};
  }

  std::optional<uint64_t> getBoundCycles(const Config &config) override {
    std::string format;
    for (const char *name : {"sw.format", "sw.block_size", "sw.index_width"})
      format += toString(config.getValue(name)) + " ";
    auto [entry, isNew] = workByFormat.try_emplace(format);
    if (isNew)
      entry->second = llvm::expectedToOptional(measure(config));
    if (!entry->second)
      return std::nullopt;
    uint64_t sum = 0;
    for (const Workload &workload : runner.getSuite().workloads)
      sum += hilt::getBoundCycles((*entry->second)[workload.program], config);
    return sum;
  }

  RunResult evaluate(std::shared_ptr<const Target> target,
                     llvm::ArrayRef<Setting> settings,
                     const RunOptions &options) override {
    return runner.run(std::move(target), settings, options);
  }

private:
  /// By Workload::program.
  using SuiteWork = std::vector<std::vector<Work>>;

  llvm::Expected<SuiteWork> measure(const Config &config) const {
    SuiteWork all;
    for (const Workload &workload : runner.getSuite().workloads) {
      if (workload.program < all.size())
        continue;
      auto types = getStoredTypes(workload.inputs, config);
      if (!types)
        return types.takeError();
      if (llvm::Error error = measureKernel(workload.kernel, *types, config)
                                  .moveInto(all.emplace_back()))
        return error;
    }
    return all;
  }

  Runner runner;
  /// Only the format of sparse inputs changes the work.
  std::map<std::string, std::optional<SuiteWork>> workByFormat;
};

} // namespace

llvm::Expected<std::unique_ptr<Evaluator>>
createRtlEvaluator(const WorkloadOptions &options) {
  llvm::Expected<Suite> suite = Suite::load(options);
  if (!suite)
    return suite.takeError();
  return std::make_unique<RtlEvaluator>(std::move(*suite));
}

} // namespace hilt
