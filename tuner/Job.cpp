#include "tuner/Job.h"

#include "tuner/Keys.h"
#include "tuner/Sweep.h"

namespace hilt {

/// A flat mesh of 16 tiles builds in a minute, and one of 64 in five or more.
static constexpr unsigned MaxFlatTiles = 32;
static bool isBuiltFlat(const Space &space, Point point) {
  std::optional<Config> config =
      llvm::expectedToOptional(space.getConfig(point));
  return config && config->getMesh().getNumTiles() <= MaxFlatTiles &&
         !config->getTarget().rtl.meshTop.empty();
}

std::optional<Job> findJob(const Sweep &sweep, size_t workload,
                           const db::TrialRecord &trial) {
  const Space &space = sweep.workloads[workload].space;
  std::optional<Point> point = space.find(trial.params);
  if (!point || trial.target != space.getTarget()->name)
    return std::nullopt;
  std::optional<Config> config =
      llvm::expectedToOptional(space.getConfig(*point));
  if (!config)
    return std::nullopt;
  // What the trial set and this space does not must be the default here.
  const llvm::json::Object params = config->toJSON();
  for (const auto &[name, value] : trial.settings)
    if (const llvm::json::Value *own = params.get(name); !own || *own != value)
      return std::nullopt;
  return Job{workload, *point};
}

bool isTrialOf(const Sweep &sweep, const Job &job,
               const db::StoredTrial &trial) {
  const SweepWorkload &workload = sweep.workloads[job.workload];
  std::optional<Config> config =
      llvm::expectedToOptional(workload.space.getConfig(job.point));
  return config && getTrialKey(workload, *config) == trial.key;
}

RunOptions getConfirmingOptions(const Sweep &sweep, const Job &job,
                                RunOptions options) {
  options.exact = isBuiltFlat(sweep.workloads[job.workload].space, job.point);
  options.exactTiles = !options.exact;
  if (job.mode == Job::Mode::Stalls) {
    options.stallSeed = sweep.options.searchSeed + 1;
    // Stalls take cycles that a limit does not allow for.
    options.maxCycles.reset();
  }
  return options;
}

} // namespace hilt
