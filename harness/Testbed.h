// The RTL in one configuration, on which programs run.
#pragma once

#include "compiler/Driver/Program.h"
#include "compiler/Target/Config.h"
#include "harness/RunOptions.h"
#include "harness/results/RunResult.h"
#include "harness/sim/Simulation.h"

namespace hilt {

class Testbed {
public:
  Testbed(Config config, const RunOptions &options)
      : config(std::move(config)), options(options), watch(options.watch) {}

  /// Loads the model if this is the first run, and adds what the run took to
  /// `totals`, however it ends. `work` is the reference's, if that is known,
  /// and decides the default limit on cycles.
  llvm::Expected<KernelOutputs>
  run(const Program &program, llvm::ArrayRef<Tensor> inputs,
      std::optional<uint64_t> work, RunResult &totals,
      std::function<std::string(uint32_t pc)> locate = nullptr);

  /// Global memory as run() last left it.
  llvm::ArrayRef<uint8_t> getMemory() const { return memory; }

  /// Repeats a run that got to its end, and shows `observe` each of its writes.
  llvm::Error replay(const Program &program, llvm::ArrayRef<Tensor> inputs,
                     llvm::function_ref<void(const GlobalWrite &)> observe);

  /// Each run replaces the waves and the trace of the one before, until this.
  void stopWatching() { watch = {}; }

  /// The two halves of run(), for those who judge a run in their own way.
  SimulationOptions getSimulationOptions(const Program &program,
                                         std::optional<uint64_t> work) const;
  llvm::Expected<SimulationResult> execute(const Program &program,
                                           llvm::MutableArrayRef<uint8_t> bytes,
                                           const SimulationOptions &setup,
                                           RunResult &totals);

private:
  llvm::Expected<const Model &> getModel(RunResult &totals);
  void addSimulation(const SimulationResult &simulation, RunResult &totals);

  Config config;
  const RunOptions &options;
  Watch watch;
  std::optional<Model> model;
  std::vector<uint8_t> memory;
  /// Summed over the runs.
  std::vector<TileCounters> tiles;
  uint64_t linkBytes = 0;
};

} // namespace hilt
