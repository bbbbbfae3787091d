#include "tuner/schedule/Ledger.h"

#include "tuner/Keys.h"

namespace hilt {
namespace {

constexpr llvm::StringLiteral SameRun = "same program and hardware";
constexpr llvm::StringLiteral SpareStorage =
    "same program; the hardware differs only in FIFO storage that it leaves "
    "unused";
constexpr llvm::StringLiteral DeeperFifos =
    "same program but for deeper FIFOs, and none had refused a push";

/// The cost model is no part of a key, so a copy's costs are worked out anew.
void updateCosts(db::TrialRecord &trial, const Config &config) {
  Counters counters;
  for (const auto &[name, count] : trial.counters)
    counters[name.str()] = count.getAsUINT64().value_or(0);
  setCosts(trial, estimateCosts(config, trial.cycles, counters));
}

} // namespace

llvm::Expected<Config> Ledger::getConfig(const Job &job) const {
  return sweep.workloads[job.workload].space.getConfig(job.point);
}

db::TrialSlot Ledger::getSlot(const Job &job, const Config &config) const {
  const SweepWorkload &workload = sweep.workloads[job.workload];
  return {id, getTrialKey(workload, config), workload.name};
}

db::TrialRecord Ledger::getRecord(const TrialPool::Finished &finished,
                                  const Config &config) const {
  const SweepWorkload &workload = sweep.workloads[finished.job.workload];
  RunResult result = finished.result;
  result.workload = workload.name;
  result.target = config.getTarget().name;
  result.params = config.toJSON();
  result.hardware = hashHardware(config);
  result.costs = estimateCosts(config, result.cycles, result.counters);
  // A job that ended early knows less of this.
  result.provenance = workload.provenance;
  result.provenance.modelKey = finished.result.provenance.modelKey;

  RunRequest request = workload.request;
  request.settings = workload.space.getSettings(finished.job.point);
  request.startedAt = finished.startedAt;
  request.host = finished.host;
  db::TrialRecord record = toRecord(request, result);
  if (result.wasSkipped || result.status == Status::Pass ||
      isDesignFailure(result.status)) {
    record.runKey = result.runKey.run;
    record.fifoKey = result.runKey.fifos;
    record.fifoSizes = result.runKey.fifoSizes;
  }
  return record;
}

llvm::Expected<std::optional<db::TrialRecord>> Ledger::reuse(const Job &job) {
  llvm::Expected<Config> config = getConfig(job);
  if (!config)
    return config.takeError();
  const Space &space = sweep.workloads[job.workload].space;
  std::optional<db::TrialRecord> copy;
  auto stored = database.reuseTrial(
      getSlot(job, *config),
      toJSON(space.getSettings(job.point), config->toJSON()),
      [&](db::TrialRecord &trial) {
        updateCosts(trial, *config);
        // The same files may be elsewhere now.
        setRequest(trial, sweep.workloads[job.workload].request);
        copy = trial;
      });
  if (!stored)
    return stored.takeError();
  return copy;
}

llvm::Expected<bool> Ledger::hasTwin(const RunKey &key) {
  auto twin = database.findTwin(key.run, key.fifos, key.fifoSizes);
  if (!twin)
    return twin.takeError();
  return twin->has_value();
}

llvm::Expected<std::optional<db::TrialRecord>>
Ledger::derive(const TrialPool::Finished &skipped) {
  const RunKey &key = skipped.result.runKey;
  auto found = database.findTwin(key.run, key.fifos, key.fifoSizes);
  if (!found)
    return found.takeError();
  if (!*found)
    return std::nullopt;
  llvm::Expected<db::StoredTrial> origin =
      database.getTrial((*found)->record.derivedFrom.value_or((*found)->id));
  if (!origin)
    return origin.takeError();
  llvm::Expected<Config> config = getConfig(skipped.job);
  if (!config)
    return config.takeError();

  db::TrialRecord &twin = (*found)->record;
  db::TrialRecord trial = getRecord(skipped, *config);
  trial.derivedFrom = origin->id;
  trial.derivation = origin->record.fifoSizes != key.fifoSizes &&
                             !origin->record.fifoKey.empty()
                         ? DeeperFifos
                     : origin->record.hardware != trial.hardware ? SpareStorage
                                                                 : SameRun;
  trial.status = twin.status;
  trial.message = std::move(twin.message);
  trial.cycles = twin.cycles;
  trial.counters = std::move(twin.counters);
  trial.metrics = std::move(twin.metrics);
  trial.bottleneck = std::move(twin.bottleneck);
  trial.activity = std::move(twin.activity);
  trial.provenance["model_key"] = std::move(twin.provenance["model_key"]);
  if (twin.status != Status::Pass)
    trial.confirmation = std::move(twin.confirmation);
  if (twin.fifoKey.empty())
    trial.fifoKey.clear();
  updateCosts(trial, *config);
  if (llvm::Error error =
          database.addTrial(getSlot(skipped.job, *config), trial))
    return error;
  return trial;
}

llvm::Expected<db::TrialRecord>
Ledger::store(const TrialPool::Finished &finished) {
  llvm::Expected<Config> config = getConfig(finished.job);
  if (!config)
    return config.takeError();
  db::TrialRecord trial = getRecord(finished, *config);
  if (llvm::Error error =
          database.addTrial(getSlot(finished.job, *config), trial))
    return error;
  return trial;
}

} // namespace hilt
