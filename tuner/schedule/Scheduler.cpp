#include "tuner/schedule/Scheduler.h"

#include "db/queries/Winners.h"
#include "tuner/pool/LocalPool.h"
#include "tuner/schedule/Ledger.h"

#include <list>

namespace hilt {
namespace {

using Clock = std::chrono::steady_clock;
using Finished = TrialPool::Finished;

using namespace std::chrono_literals;

/// How long past its time a sweep waits for its first trial, whose model may
/// have to be built.
constexpr std::chrono::seconds Grace = 1min;

/// Tells a job that is about to simulate whether it need not.
class Twins {
public:
  explicit Twins(Ledger &ledger) : ledger(ledger) {}

  bool has(const Job &job, const RunKey &key) {
    // An earlier try of the job has left its key.
    forget(job);
    auto standsFor = [&](const RunKey &other) {
      return other.mayStandFor(key);
    };
    // A database that fails here does so again when the trial is stored.
    if (job.mode == Job::Mode::Trial &&
        (llvm::any_of(llvm::make_second_range(simulating), standsFor) ||
         llvm::expectedToOptional(ledger.hasTwin(key)).value_or(false)))
      return true;
    simulating[{job.workload, job.point}] = key;
    return false;
  }

  void forget(const Job &job) { simulating.erase({job.workload, job.point}); }

private:
  Ledger &ledger;
  std::map<Job, RunKey> simulating;
};

class Scheduler {
public:
  enum class Ending { Complete, OutOfTime, Interrupted };

  Scheduler(const Sweep &sweep, llvm::MutableArrayRef<Search> searches,
            Ledger &ledger, Twins &twins, TrialPool &pool,
            const ScheduleOptions &options, llvm::raw_ostream &log)
      : sweep(sweep), ledger(ledger), twins(twins), options(options),
        deadline(sweep.options.budget.getDeadline()),
        progress(log, countTrials(searches), deadline),
        dispatcher(sweep, pool, progress, options.isInterrupted) {
    for (Search &search : searches)
      for (const size_t workload : lanes.emplace_back(search).search.workloads)
        laneOf[workload] = &lanes.back();
  }

  llvm::Expected<Ending> run() {
    while (true) {
      const std::optional<Job> job =
          dispatcher.hasRoom() ? propose() : std::nullopt;
      if (!job && dispatcher.isIdle())
        return Ending::Complete;
      if (job)
        if (llvm::Error error = start(*job))
          return error;
      if (llvm::Error error = collect(/*mayWait=*/!job))
        return error;
      if (options.isInterrupted())
        return Ending::Interrupted;
      if (deadline && Clock::now() >= *deadline + (hasRecords ? 0s : Grace))
        return Ending::OutOfTime;
      progress.refresh();
    }
  }

private:
  /// A search, and its share of the pool.
  struct Lane {
    Search &search;
    size_t numOpen = 0;
    std::chrono::duration<double> spent{0};
    /// It proposed nothing, and has learnt nothing since.
    bool isWaiting = false;
  };

  /// A job that was skipped for a twin that is not stored yet.
  struct Parked {
    Finished skipped;
    /// The twin is no later than this.
    Dispatcher::Ticket awaited;
  };

  /// Against the clock, the searches get equal time. Otherwise they go in
  /// order, and a later one fills only the room that the earlier ones leave.
  std::optional<Job> propose() {
    std::vector<Lane *> order;
    llvm::append_range(order, llvm::make_pointer_range(lanes));
    if (deadline)
      std::ranges::sort(order, {}, [](const Lane *lane) {
        return std::tuple(lane->numOpen, lane->spent,
                          lane->search.workloads.front());
      });
    for (Lane *lane : order) {
      if (lane->isWaiting)
        continue;
      if (std::optional<Job> job = lane->search.strategy->propose()) {
        ++lane->numOpen;
        return job;
      }
      lane->isWaiting = true;
    }
    return std::nullopt;
  }

  llvm::Error start(const Job &job) {
    auto stored = ledger.reuse(job);
    if (!stored)
      return stored.takeError();
    if (*stored)
      count(job, **stored, /*wasStored=*/true);
    else
      dispatcher.add(job);
    return llvm::Error::success();
  }

  llvm::Error collect(bool mayWait) {
    auto ended = dispatcher.collect(mayWait);
    if (!ended || ended->empty())
      return ended.takeError();
    for (Finished &finished : *ended) {
      laneOf[finished.job.workload]->spent +=
          std::chrono::system_clock::now() - finished.startedAt;
      twins.forget(finished.job);
      if (llvm::Error error = finished.result.wasSkipped
                                  ? deriveOrPark(std::move(finished))
                                  : store(finished))
        return error;
    }
    return unpark([oldest = dispatcher.getOldestTicket()](const Parked &each) {
      return each.awaited < oldest;
    });
  }

  llvm::Error store(const Finished &finished) {
    llvm::Expected<db::TrialRecord> trial = ledger.store(finished);
    if (!trial)
      return trial.takeError();
    count(finished.job, *trial, /*wasStored=*/false);
    return unpark([&](const Parked &each) {
      return !trial->runKey.empty() &&
             finished.result.runKey.mayStandFor(each.skipped.result.runKey);
    });
  }

  /// Says whether there was a twin.
  llvm::Expected<bool> derive(const Finished &skipped) {
    auto trial = ledger.derive(skipped);
    if (!trial)
      return trial.takeError();
    if (*trial)
      count(skipped.job, **trial, /*wasStored=*/false);
    return trial->has_value();
  }

  llvm::Error deriveOrPark(Finished skipped) {
    llvm::Expected<bool> isDerived = derive(skipped);
    if (isDerived && !*isDerived)
      parked.push_back({std::move(skipped), dispatcher.getLastTicket()});
    return isDerived.takeError();
  }

  /// Each that `isDue` is derived, or else simulated.
  llvm::Error unpark(llvm::function_ref<bool(const Parked &)> isDue) {
    for (auto next = parked.begin(); next != parked.end();) {
      const auto current = next++;
      if (!isDue(*current))
        continue;
      llvm::Expected<bool> isDerived = derive(current->skipped);
      if (!isDerived)
        return isDerived.takeError();
      if (!*isDerived)
        simulate(current->skipped);
      parked.erase(current);
    }
    return llvm::Error::success();
  }

  /// Its twin failed, or refused a push. It may itself be a twin to others.
  void simulate(const Finished &skipped) {
    Job job = skipped.job;
    job.mode = Job::Mode::Simulate;
    const Dispatcher::Ticket ticket = dispatcher.add(job);
    for (Parked &other : parked)
      if (skipped.result.runKey.mayStandFor(other.skipped.result.runKey))
        other.awaited = ticket;
  }

  void count(const Job &job, const db::TrialRecord &trial, bool wasStored) {
    Lane &lane = *laneOf[job.workload];
    --lane.numOpen;
    lane.isWaiting = false;
    lane.search.strategy->observe(job, trial);
    hasRecords = true;
    progress.countTrial(trial.status, wasStored);
    if (isFailure(trial.status) && !wasStored)
      progress.noteFailure(
          describeFailure(sweep, job, trial.status, trial.message));
  }

  const Sweep &sweep;
  Ledger &ledger;
  Twins &twins;
  const ScheduleOptions &options;
  std::optional<Clock::time_point> deadline;
  Progress progress;
  Dispatcher dispatcher;

  std::list<Lane> lanes;
  std::map<size_t, Lane *> laneOf;
  std::list<Parked> parked;
  bool hasRecords = false;
};

llvm::Expected<db::OpenedSweep> open(const Sweep &sweep,
                                     llvm::MutableArrayRef<Search> searches,
                                     db::Database &database) {
  for (const auto &[hash, files] : sweep.rtlFiles)
    if (llvm::Error error = database.addRtl(hash, files))
      return error;
  llvm::Expected<db::OpenedSweep> opened = database.openSweep(sweep.record);
  if (opened)
    if (llvm::Error error = recallTrials(sweep, searches, database, opened->id))
      return error;
  return opened;
}

llvm::Expected<bool> missesLimits(db::Database &database, db::SweepId id) {
  auto all = db::findStandings(database, {.sweep = id});
  if (!all)
    return all.takeError();
  return llvm::any_of(*all, [](const db::Standings &standings) {
    return standings.hasEntrants && standings.designs.empty();
  });
}

} // namespace

Status SweepOutcome::getStatus() const {
  Status worst =
      confirmations && confirmations->hadError ? Status::Error : Status::Pass;
  if (worst == Status::Pass && missedLimits)
    worst = Status::Mismatch;
  for (Status status : llvm::make_first_range(totals.trials))
    if (isFailure(status) && toExitCode(status) > toExitCode(worst))
      worst = status;
  return worst;
}

llvm::Expected<SweepOutcome> runSweep(Sweep &sweep,
                                      llvm::MutableArrayRef<Search> searches,
                                      db::Database &database,
                                      const ScheduleOptions &options,
                                      llvm::raw_ostream &log) {
  llvm::Expected<db::OpenedSweep> opened = open(sweep, searches, database);
  if (!opened)
    return opened.takeError();
  Ledger ledger(sweep, opened->id, database);
  Twins twins(ledger);
  std::unique_ptr<TrialPool> pool;
  auto createPool = [&]() -> llvm::Error {
    pool.reset();
    const TwinOracle hasTwin = std::bind_front(&Twins::has, &twins);
    if (options.createPool)
      return options.createPool(*opened, hasTwin).moveInto(pool);
    pool = createLocalPool(sweep, options.numWorkers, hasTwin);
    return llvm::Error::success();
  };
  if (llvm::Error error = createPool())
    return error;
  log << llvm::formatv("{0} sweep {1} ({2}): {3} on {4}\n",
                       opened->resumed ? "Resuming" : "Starting", opened->id,
                       sweep.record.name, describePlan(sweep, searches),
                       pool->describe());

  using enum Scheduler::Ending;
  llvm::Expected<Scheduler::Ending> ending =
      Scheduler(sweep, searches, ledger, twins, *pool, options, log).run();
  if (!ending)
    return ending.takeError();
  SweepOutcome outcome{.id = opened->id,
                       .finished = *ending != Interrupted,
                       .ranOutOfTime = *ending == OutOfTime};
  if (outcome.ranOutOfTime)
    if (llvm::Error error = createPool())
      return error;
  if (outcome.finished && sweep.options.confirms) {
    if (llvm::Error error = confirmWinners(sweep, outcome.id, database, *pool,
                                           options.isInterrupted, log)
                                .moveInto(outcome.confirmations))
      return error;
    outcome.finished = outcome.confirmations.has_value();
  }
  if (outcome.finished) {
    if (llvm::Error error = database.finishSweep(outcome.id))
      return error;
    pool->discardFiles();
    if (llvm::Error error =
            missesLimits(database, outcome.id).moveInto(outcome.missedLimits))
      return error;
  }
  if (llvm::Error error =
          database.getTotals(outcome.id).moveInto(outcome.totals))
    return error;
  return outcome;
}

} // namespace hilt
