// Compiles a workload, simulates it on the RTL and judges the outputs.
#pragma once

#include "compiler/Driver/Program.h"
#include "compiler/Target/Config.h"
#include "harness/RunResult.h"
#include "harness/Tolerance.h"
#include "harness/Verdict.h"
#include "harness/Workload.h"
#include "harness/reference/Reference.h"

namespace hilt {

struct SimulationOptions;

struct RunOptions {
  /// Simulates the flat mesh, elaborated at the configuration's own sizes.
  bool exact = false;
  std::optional<uint64_t> stallSeed;
  /// By default the limit follows from the work that the kernel does.
  std::optional<uint64_t> maxCycles;
  Tolerance tolerance;
  /// Receives out_<i>.npy and result_<i>.npy, right or wrong, unless empty.
  std::string outputFolder;
  /// Receives the progress of a model build, unless null.
  llvm::raw_ostream *progress = nullptr;
  /// Keeps each tile's counters besides their sums.
  bool perTile = false;
};

/// Serves any number of runs, and computes the reference once for them all.
class Runner {
public:
  explicit Runner(Workload workload);

  const Workload &getWorkload() const { return workload; }

  /// Every way in which this can end is a RunResult. Settings that are invalid
  /// or infeasible are found before a model is built.
  RunResult run(std::shared_ptr<const Target> target,
                llvm::ArrayRef<Setting> settings,
                const RunOptions &options = {});

private:
  /// A failure is kept too, since it takes long to find that a kernel never
  /// ends.
  using ReferenceOutcome = std::variant<Reference, Failure>;

  /// These two fill in `result` as far as they get.
  llvm::Error tryRun(const Config &config, const RunOptions &options,
                     RunResult &result);
  llvm::Expected<KernelOutputs>
  execute(const Program &program, const Config &config,
          const RunOptions &options, const SimulationOptions &simulationOptions,
          RunResult &result);
  /// Leaves a remark if a strict run cannot be bit-exact.
  llvm::Expected<Comparison> chooseComparison(const Config &config,
                                              RunResult &result) const;
  const ReferenceOutcome &getReference(Comparison comparison,
                                       RunSeconds &seconds);
  /// Tells the user when a trap or a timeout is the kernel's own fault.
  llvm::Error addReferenceFailure(llvm::Error error) const;

  Workload workload;
  std::optional<ReferenceOutcome> reference;
  bool referenceLacksNoise = false;
};

} // namespace hilt
