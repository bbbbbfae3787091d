#include "tuner/schedule/DryRun.h"

#include "compiler/Support/Text.h"
#include "db/text/TableWriter.h"
#include "harness/sim/Model.h"
#include "tuner/Keys.h"

namespace hilt {
namespace {

/// For each workload, of a search that only the clock ends.
constexpr uint64_t MaxPointsWithoutEnd = 100;

class DryRun {
public:
  DryRun(const Sweep &sweep, db::Database *database, llvm::raw_ostream &os)
      : sweep(sweep), database(database), os(os),
        table(db::TableWriter::create(
            db::Format::Table, {{"workload"}, {"action"}, {"settings"}}, os)) {}

  llvm::Error add(const Job &job) {
    const SweepWorkload &workload = sweep.workloads[job.workload];
    llvm::Expected<Config> config = workload.space.getConfig(job.point);
    if (!config)
      return config.takeError();
    llvm::Expected<llvm::StringRef> action = getAction(workload, *config);
    if (!action)
      return action.takeError();
    ++counts[*action];
    ++numPoints;
    table->writeRow(
        {workload.name, action->str(), workload.space.describe(job.point)});
    return llvm::Error::success();
  }

  void finish(std::optional<uint64_t> total) {
    table->finish();
    const uint64_t numCached =
        llvm::count(llvm::make_second_range(models), true);
    os << llvm::formatv(
        "\n{0}: {1} to run, {2} in the database, {3} infeasible\n"
        "{4}: {5} to build, {6} in the cache\n",
        countOf(numPoints, "point"), counts["run"], counts["reuse"],
        counts["infeasible"], countOf(models.size(), "model"),
        models.size() - numCached, numCached);
    if (total != numPoints)
      os << "The points after these, and any models that they need, depend on "
            "results or on the clock.\n";
    if (counts["run"] > 1)
      os << "Of those to run, any that prove the same are simulated once.\n";
    if (sweep.options.confirms)
      os << "Each winner that is not confirmed yet takes one more build.\n";
  }

private:
  llvm::Expected<llvm::StringRef> getAction(const SweepWorkload &workload,
                                            const Config &config) {
    if (database) {
      auto stored = database->findTrial({.key = getTrialKey(workload, config)});
      if (!stored)
        return stored.takeError();
      if (*stored)
        return "reuse";
    }
    if (llvm::errorToBool(config.checkFeasible()))
      return "infeasible";
    auto [model, isNew] = models.try_emplace(
        workload.provenance.rtlHash + config.getTarget().rtl.tileTop +
        describeElaboration(config, ModelKind::Strapped));
    if (isNew)
      if (llvm::Error error = Model::isCached(config, ModelKind::Strapped)
                                  .moveInto(model->second))
        return error;
    return "run";
  }

  const Sweep &sweep;
  db::Database *database;
  llvm::raw_ostream &os;
  std::unique_ptr<db::TableWriter> table;
  uint64_t numPoints = 0;
  std::map<llvm::StringRef, uint64_t> counts;
  /// Whether the cache has each.
  std::map<std::string, bool> models;
};

} // namespace

llvm::Error printDryRun(const Sweep &sweep,
                        llvm::MutableArrayRef<Search> searches,
                        db::Database *database, llvm::raw_ostream &os) {
  std::optional<db::SweepId> resumed;
  if (database) {
    if (llvm::Error error =
            database->findResumable(sweep.record).moveInto(resumed))
      return error;
    if (llvm::Error error = recallTrials(
            sweep, searches, *database,
            resumed.value_or(std::numeric_limits<db::SweepId>::max())))
      return error;
  }
  os << llvm::formatv("Would {0} ({1}): {2}\n\n",
                      resumed ? "resume sweep " + std::to_string(*resumed)
                              : "start a sweep",
                      sweep.record.name, describePlan(sweep, searches));

  DryRun run(sweep, database, os);
  for (Search &search : searches) {
    const uint64_t most = search.strategy->getBudget().value_or(
        MaxPointsWithoutEnd * search.workloads.size());
    std::optional<Job> job;
    for (uint64_t count = 0; count < most && (job = search.strategy->propose());
         ++count)
      if (llvm::Error error = run.add(*job))
        return error;
  }
  run.finish(countTrials(searches));
  return llvm::Error::success();
}

} // namespace hilt
