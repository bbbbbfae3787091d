#include "tuner/Evaluator.h"

#include "harness/sim/Model.h"

namespace hilt {
namespace {

class RtlEvaluator final : public Evaluator {
public:
  explicit RtlEvaluator(Workload workload) : runner(std::move(workload)) {}

  std::string getDefaultTarget() const override {
    return runner.getWorkload().defaultTarget;
  }

  llvm::Expected<Provenance>
  getProvenance(const Target &target) const override {
    llvm::Expected<std::string> rtlHash = hashRtl(target.rtl);
    if (!rtlHash)
      return rtlHash.takeError();
    const Workload &workload = runner.getWorkload();
    return Provenance{.kernelHash = workload.kernelHash,
                      .inputsHash = workload.inputsHash,
                      .rtlHash = *rtlHash,
                      .seed = workload.seed};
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
  llvm::Expected<Workload> workload = Workload::load(options);
  if (!workload)
    return workload.takeError();
  return std::make_unique<RtlEvaluator>(std::move(*workload));
}

} // namespace hilt
