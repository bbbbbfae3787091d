// Holds the outputs of a run against all that is known of them.
#pragma once

#include "harness/results/RunResult.h"
#include "harness/verdict/Oracle.h"
#include "harness/verdict/Verdict.h"

namespace hilt {

class Testbed;

/// The references of a suite, which outlast its runs.
struct Oracles {
  Oracle kernel{Oracle::Subject::Kernel};
  Oracle floatKernel{Oracle::Subject::FloatKernel};
  Oracle qdqModel{Oracle::Subject::QdqModel};
};

/// Serves the data sets of one run. Its remarks, and the time that references
/// take, go to `result`.
class Referee {
public:
  Referee(Oracles &oracles, const Tolerance &tolerance, RunResult &result)
      : oracles(oracles), tolerance(tolerance), result(result) {}

  /// Leaves a remark if a strict run cannot be bit-exact.
  llvm::Expected<Comparison> chooseComparison(const Workload &workload,
                                              const Config &config);

  llvm::Expected<const Reference &> getReference(const Workload &workload) {
    return ask(oracles.kernel, workload);
  }

  /// Reference::work, unless the kernel fails on the host.
  llvm::Expected<std::optional<uint64_t>> findWork(const Workload &workload);

  /// The error of a run that gave no outputs. A trap or a timeout may be the
  /// kernel's own fault, which shows if the reference has failed too.
  llvm::Error assignBlame(const Workload &workload, llvm::Error error) const;

  /// `outputs` are from the run of `program` that `source` made last.
  llvm::Error judgeOutputs(const Workload &workload,
                           const KernelOutputs &outputs, Comparison comparison,
                           const Program &program, Testbed &source);

  /// Adds the error of `outputs` to the metrics.
  llvm::Error measure(const Workload &workload, const KernelOutputs &outputs);
  size_t getNumMeasured() const { return numMeasured; }
  Metrics getMetrics() const { return meter.getMetrics(); }

private:
  llvm::Expected<const Reference &> ask(Oracle &oracle,
                                        const Workload &workload);

  /// Of the kernel as the user gave it, before any quantisation.
  Oracle &getOriginal(const Workload &workload) {
    return workload.floatKernel ? oracles.floatKernel : oracles.kernel;
  }

  /// For the expected files that judge() leaves out.
  llvm::Error judgeForeignFiles(const Workload &workload,
                                const KernelOutputs &outputs,
                                std::vector<std::string> &remarks);

  Oracles &oracles;
  const Tolerance &tolerance;
  RunResult &result;
  ErrorMeter meter;
  size_t numMeasured = 0;
  bool hasExplained = false;
};

} // namespace hilt
