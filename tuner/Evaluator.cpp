#include "tuner/Evaluator.h"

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

  RunResult evaluate(std::shared_ptr<const Target> target,
                     llvm::ArrayRef<Setting> settings,
                     const RunOptions &options) override {
    return runner.run(std::move(target), settings, options);
  }

private:
  Runner runner;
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
