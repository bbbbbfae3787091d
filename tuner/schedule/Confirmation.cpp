#include "tuner/schedule/Confirmation.h"

#include "db/queries/Winners.h"
#include "harness/Stopwatch.h"

#include "compiler/Support/Text.h"
#include <set>

namespace hilt {
namespace {

/// If that many winners in turn are wrong, so is the RTL as a whole.
constexpr unsigned MaxRounds = 5;

/// A winner, and its runs as they end.
struct Check {
  db::StoredTrial trial;
  std::optional<RunResult> exact;
  std::optional<RunResult> stalled;
};

class Confirmer {
public:
  Confirmer(const Sweep &sweep, db::SweepId id, db::Database &database,
            TrialPool &pool, std::function<bool()> isInterrupted,
            llvm::raw_ostream &log)
      : sweep(sweep), id(id), database(database), pool(pool),
        isInterrupted(std::move(isInterrupted)), log(log) {}

  llvm::Expected<std::optional<Confirmations>> run() {
    for (unsigned round = 0;; ++round) {
      if (llvm::Error error = findOpenChecks())
        return error;
      if (checks.empty() || round == MaxRounds)
        return outcome;
      if (llvm::Error error =
              timed(outcome.seconds, [&] { return runChecks(); }))
        return error;
      if (isInterrupted())
        return std::nullopt;
    }
  }

private:
  llvm::Error findOpenChecks() {
    llvm::Expected<std::vector<db::TrialId>> winners =
        db::findWinners(database, id);
    if (!winners)
      return winners.takeError();
    checks.clear();
    outcome.confirmed = 0;
    for (const db::TrialId winner : *winners) {
      llvm::Expected<db::StoredTrial> trial = database.getTrial(winner);
      if (!trial)
        return trial.takeError();
      if (!trial->record.confirmation.empty())
        ++outcome.confirmed;
      else if (std::optional<Job> job = getJob(*trial);
               job && !givenUp.contains(winner))
        checks[*job] = {.trial = std::move(*trial)};
    }
    outcome.unconfirmed = winners->size() - outcome.confirmed;
    return llvm::Error::success();
  }

  std::optional<Job> getJob(const db::StoredTrial &trial) const {
    for (auto [number, workload] : llvm::enumerate(sweep.workloads))
      if (std::optional<Job> job = findJob(sweep, number, trial.record);
          workload.name == trial.record.workload && job &&
          isTrialOf(sweep, *job, trial))
        return job;
    return std::nullopt;
  }

  llvm::Error runChecks() {
    log << "Confirming " << countOf(checks.size(), "winner") << "\n";
    Progress progress(log, 2 * checks.size(), std::nullopt);
    Dispatcher dispatcher(sweep, pool, progress, isInterrupted);
    // A winner's second run finds the model that its first has built.
    for (const Job::Mode mode : {Job::Mode::Exact, Job::Mode::Stalls})
      for (const Job &job : llvm::make_first_range(checks))
        dispatcher.add({job.workload, job.point, mode});

    while (!dispatcher.isIdle() && !isInterrupted()) {
      auto ended = dispatcher.collect(/*mayWait=*/true);
      if (!ended)
        return ended.takeError();
      for (auto &[job, startedAt, result, host] : *ended) {
        progress.countTrial(result.status, /*wasStored=*/false);
        Check &check = checks.at({job.workload, job.point});
        (job.mode == Job::Mode::Exact ? check.exact : check.stalled) =
            std::move(result);
        if (check.exact && check.stalled)
          if (llvm::Error error = judge(job, check.trial, *check.exact,
                                        *check.stalled, progress))
            return error;
      }
      progress.refresh();
    }
    return llvm::Error::success();
  }

  llvm::Error judge(const Job &job, const db::StoredTrial &trial,
                    const RunResult &exact, const RunResult &stalled,
                    Progress &progress) {
    const RunOptions options = getConfirmingOptions(
        sweep, {job.workload, job.point, Job::Mode::Stalls}, {});
    const uint64_t seed = options.stallSeed.value_or(0);
    const std::string flags = options.exactTiles ? "--exact-tiles" : "--exact";

    Status status = Status::Pass;
    std::string message;
    if (exact.status != Status::Pass) {
      status = exact.status;
      message = llvm::formatv("with {0}: {1}", flags, exact.message);
    } else if (exact.cycles != trial.record.cycles) {
      status = Status::Mismatch;
      message = llvm::formatv(
          "with {0}: {1} cycles, but {2} on the shared model", flags,
          exact.cycles.value_or(0), trial.record.cycles.value_or(0));
    } else if (stalled.status != Status::Pass) {
      status = stalled.status;
      message = llvm::formatv("with {0} --stall-seed {1}: {2}", flags, seed,
                              stalled.message);
    }
    if (status != Status::Pass)
      progress.note(describeFailure(sweep, job, status, message));
    if (status != Status::Pass && !isDesignFailure(status)) {
      givenUp.insert(trial.id);
      outcome.hadError = true;
      return llvm::Error::success();
    }

    outcome.refuted += status != Status::Pass;
    return database.confirmTrial(
        trial.id,
        llvm::json::Object{
            {"confirmed", status == Status::Pass},
            {"model", options.exactTiles ? "tiles" : "flat"},
            {"stall_seed", seed},
            {"seconds", exact.seconds.getTotal() + stalled.seconds.getTotal()},
            {"message", toUtf8(message)}},
        status, toUtf8(message));
  }

  const Sweep &sweep;
  db::SweepId id;
  db::Database &database;
  TrialPool &pool;
  std::function<bool()> isInterrupted;
  llvm::raw_ostream &log;

  /// By the job of the trial itself.
  std::map<Job, Check> checks;
  std::set<db::TrialId> givenUp;
  Confirmations outcome;
};

} // namespace

llvm::Expected<std::optional<Confirmations>>
confirmWinners(const Sweep &sweep, db::SweepId id, db::Database &database,
               TrialPool &pool, std::function<bool()> isInterrupted,
               llvm::raw_ostream &log) {
  return Confirmer(sweep, id, database, pool, std::move(isInterrupted), log)
      .run();
}

} // namespace hilt
