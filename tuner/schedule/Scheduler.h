// Runs the trials that a sweep's searches ask for, and stores each as it ends.
#pragma once

#include "tuner/schedule/Confirmation.h"
#include "tuner/search/Search.h"

namespace hilt {

/// Is called again after the time is up, for the confirmation of the winners.
using PoolFactory = std::function<llvm::Expected<std::unique_ptr<TrialPool>>(
    const db::OpenedSweep &opened, TwinOracle hasTwin)>;

struct ScheduleOptions {
  unsigned numWorkers = 1;
  /// By default, that many workers on this host.
  PoolFactory createPool = nullptr;
  /// Asked several times a second. Trials that are under way are then dropped.
  std::function<bool()> isInterrupted = [] { return false; };
};

struct SweepOutcome {
  /// The status that the sweep as a whole counts as: its trials' with the
  /// highest exit code, where an infeasible point is no failure.
  Status getStatus() const;

  db::SweepId id = 0;
  /// If not, running the sweep again resumes it.
  bool finished = false;
  bool ranOutOfTime = false;
  /// A workload or the chip has passes, but none within the limits. That counts
  /// as a mismatch.
  bool missedLimits = false;
  /// Includes what was done before the sweep was resumed.
  db::SweepTotals totals;
  std::optional<Confirmations> confirmations;
};

/// Starts or resumes `sweep`, which uses up its searches. A trial that the
/// database has is not run again. Only this process writes the database.
llvm::Expected<SweepOutcome> runSweep(Sweep &sweep,
                                      llvm::MutableArrayRef<Search> searches,
                                      db::Database &database,
                                      const ScheduleOptions &options,
                                      llvm::raw_ostream &log);

} // namespace hilt
