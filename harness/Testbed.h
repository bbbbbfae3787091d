// The RTL in one configuration, on which programs run.
#pragma once

#include "compiler/Driver/Program.h"
#include "compiler/Target/Config.h"
#include "harness/RunOptions.h"
#include "harness/RunResult.h"
#include "harness/sim/Simulation.h"

namespace hilt {

class Testbed {
public:
  Testbed(Config config, const RunOptions &options)
      : config(std::move(config)), options(options) {}

  /// Loads the model if this is the first run, and adds what the run took to
  /// `totals`, however it ends. `work` is the reference's, if that is known,
  /// and decides the default limit on cycles.
  llvm::Expected<KernelOutputs> run(const Program &program,
                                    llvm::ArrayRef<Tensor> inputs,
                                    std::optional<uint64_t> work,
                                    RunResult &totals);

private:
  llvm::Expected<const Model &> getModel(RunResult &totals);
  SimulationOptions getSimulationOptions(const Program &program,
                                         std::optional<uint64_t> work) const;

  Config config;
  const RunOptions &options;
  std::optional<Model> model;
};

} // namespace hilt
