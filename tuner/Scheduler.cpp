#include "tuner/Scheduler.h"

#include "db/Reports.h"
#include "tuner/Keys.h"
#include "tuner/Progress.h"
#include "tuner/WorkerPool.h"

#include "llvm/ADT/StringExtras.h"

using namespace std::chrono_literals;

namespace hilt {
namespace {

constexpr auto PollInterval = 200ms;
/// A broken kernel fails every trial in the same way.
constexpr unsigned MaxFailuresShown = 10;
constexpr unsigned BestPointsShown = 3;

bool isFailure(Status status) {
  return status != Status::Pass && status != Status::Infeasible;
}

std::string countOf(uint64_t count, llvm::StringRef noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

uint64_t getBudget(const Sweep &sweep) {
  uint64_t budget = 0;
  for (const SweepWorkload &workload : sweep.workloads)
    budget += workload.strategy->getBudget();
  return budget;
}

RunResult evaluate(SweepWorkload &workload, Point point,
                   llvm::raw_ostream &notes) {
  RunOptions options = workload.request.options;
  options.progress = &notes;
  RunResult result = workload.evaluator->evaluate(
      workload.space.getTarget(), workload.space.getSettings(point), options);
  // The trial's key would name RTL that it was not run on.
  const std::string &rtlHash = result.provenance.rtlHash;
  if (!rtlHash.empty() && rtlHash != workload.provenance.rtlHash)
    result.setFailure(
        fail(Status::Error, "the RTL was changed while the sweep ran"));
  return result;
}

class Scheduler {
public:
  Scheduler(Sweep &sweep, db::SweepId id, db::Database &database,
            const ScheduleOptions &options, llvm::raw_ostream &log)
      : sweep(sweep), id(id), database(database), options(options),
        progress(log, getBudget(sweep)),
        pool(options.numWorkers, [&sweep](Job job, llvm::raw_ostream &notes) {
          return evaluate(sweep.workloads[job.workload], job.point, notes);
        }) {}

  /// Says whether it came to the end.
  llvm::Expected<bool> run() {
    std::optional<Job> next = propose();
    while (next || !pool.isIdle()) {
      bool canStart = next && !pool.isFull();
      if (canStart) {
        if (llvm::Error error = start(*next))
          return error;
        next = propose();
      }
      if (llvm::Error error = collect(canStart ? 0ms : PollInterval))
        return error;
      if (options.isInterrupted())
        return false;
      progress.refresh();
    }
    return true;
  }

private:
  std::optional<Job> propose() {
    for (; searching < sweep.workloads.size(); ++searching)
      if (auto point = sweep.workloads[searching].strategy->propose())
        return Job{searching, *point};
    return std::nullopt;
  }

  db::TrialSlot getSlot(const SweepWorkload &workload,
                        const Config &config) const {
    return {id, getTrialKey(workload, config), workload.name};
  }

  /// Takes the result from the database, or else asks a worker for it.
  llvm::Error start(Job job) {
    const SweepWorkload &workload = sweep.workloads[job.workload];
    llvm::Expected<Config> config = workload.space.getConfig(job.point);
    if (!config)
      return config.takeError();
    auto stored = database.reuseTrial(
        getSlot(workload, *config),
        toJSON(workload.space.getSettings(job.point), config->toJSON()));
    if (!stored)
      return stored.takeError();
    if (!*stored)
      return pool.submit(job);
    progress.countTrial(**stored, /*wasStored=*/true);
    return llvm::Error::success();
  }

  llvm::Error collect(std::chrono::milliseconds timeout) {
    llvm::Expected<WorkerPool::News> news = pool.wait(timeout);
    if (!news)
      return news.takeError();
    for (const std::string &note : news->notes)
      progress.note(note);
    for (const WorkerPool::Finished &trial : news->finished)
      if (llvm::Error error = store(trial))
        return error;
    return llvm::Error::success();
  }

  llvm::Error store(const WorkerPool::Finished &trial) {
    const SweepWorkload &workload = sweep.workloads[trial.job.workload];
    llvm::Expected<Config> config = workload.space.getConfig(trial.job.point);
    if (!config)
      return config.takeError();
    RunResult result =
        trial.result.value_or(RunResult{.status = Status::Error,
                                        .message = trial.crash,
                                        .provenance = workload.provenance});
    // Ctrl-C reaches the workers and their tools too, and is not their fault.
    if (result.status == Status::Error && options.isInterrupted())
      return llvm::Error::success();
    result.workload = workload.name;
    result.target = config->getTarget().name;
    result.params = config->toJSON();

    RunRequest request = workload.request;
    request.settings = workload.space.getSettings(trial.job.point);
    request.startedAt = trial.startedAt;
    if (llvm::Error error = database.addTrial(getSlot(workload, *config),
                                              toRecord(request, result)))
      return error;

    progress.countTrial(result.status, /*wasStored=*/false);
    if (isFailure(result.status) && ++numFailures <= MaxFailuresShown)
      progress.note(llvm::formatv(
          "{0}: {1} with {2}: {3}", toString(result.status), workload.name,
          workload.space.describe(trial.job.point),
          llvm::StringRef(result.message).split('\n').first.rtrim(':')));
    return llvm::Error::success();
  }

  Sweep &sweep;
  db::SweepId id;
  db::Database &database;
  const ScheduleOptions &options;
  Progress progress;
  WorkerPool pool;
  /// The workload whose strategy is asked next.
  size_t searching = 0;
  uint64_t numFailures = 0;
};

} // namespace

Status SweepOutcome::getStatus() const {
  Status worst = Status::Pass;
  for (Status status : llvm::make_first_range(totals.trials))
    if (isFailure(status) && toExitCode(status) > toExitCode(worst))
      worst = status;
  return worst;
}

llvm::Expected<SweepOutcome> runSweep(Sweep &sweep, db::Database &database,
                                      const ScheduleOptions &options,
                                      llvm::raw_ostream &log) {
  llvm::Expected<db::OpenedSweep> opened = database.openSweep(sweep.record);
  if (!opened)
    return opened.takeError();
  log << llvm::formatv("{0} sweep {1} ({2}): {3} on {4}\n",
                       opened->resumed ? "Resuming" : "Starting", opened->id,
                       sweep.record.name, countOf(getBudget(sweep), "point"),
                       countOf(options.numWorkers, "worker"));

  llvm::Expected<bool> finished =
      Scheduler(sweep, opened->id, database, options, log).run();
  if (!finished)
    return finished.takeError();
  if (*finished)
    if (llvm::Error error = database.finishSweep(opened->id))
      return error;
  llvm::Expected<db::SweepTotals> totals = database.getTotals(opened->id);
  if (!totals)
    return totals.takeError();
  return SweepOutcome{opened->id, *finished, std::move(*totals)};
}

llvm::Error printSummary(const SweepOutcome &outcome, db::Database &database,
                         llvm::raw_ostream &os) {
  const db::SweepTotals &totals = outcome.totals;
  os << "Sweep " << outcome.id << ": "
     << countOf(llvm::sum_of(llvm::make_second_range(totals.trials)), "trial");
  for (auto [status, count] : totals.trials)
    os << ", " << count << " " << toString(status);
  os << llvm::formatv("; {0} reused, {1}\n", totals.reused,
                      countOf(totals.modelBuilds, "model build"));

  if (!outcome.finished) {
    os << "Interrupted; the same command resumes the sweep.\n";
    return llvm::Error::success();
  }
  bool anyPassed = totals.trials.contains(Status::Pass);
  if (!anyPassed || outcome.getStatus() != Status::Pass)
    os << (anyPassed ? "Some trials failed" : "No trial passed")
       << "; the column `message` of the view `trials` says why.\n";
  if (!anyPassed)
    return llvm::Error::success();
  os << "\n";
  return db::printBest(database,
                       {.sweep = outcome.id, .count = BestPointsShown},
                       db::Format::Table, os);
}

} // namespace hilt
