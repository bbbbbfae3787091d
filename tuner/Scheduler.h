// Runs the trials of a sweep on worker processes, and stores each as it ends.
#pragma once

#include "tuner/Sweep.h"

namespace hilt {

struct ScheduleOptions {
  unsigned numWorkers = 1;
  /// Asked several times a second. Trials that are under way are then dropped.
  std::function<bool()> isInterrupted = [] { return false; };
};

struct SweepOutcome {
  /// The status that the sweep as a whole counts as: its trials' with the
  /// highest exit code, where an infeasible point is no failure.
  Status getStatus() const;

  db::SweepId id;
  /// If not, running the sweep again resumes it.
  bool finished;
  /// Includes what was done before the sweep was resumed.
  db::SweepTotals totals;
};

/// Starts or resumes `sweep`, which uses up its strategies. A trial that the
/// database has is not run again. Only this process writes the database.
llvm::Expected<SweepOutcome> runSweep(Sweep &sweep, db::Database &database,
                                      const ScheduleOptions &options,
                                      llvm::raw_ostream &log);

/// The counts by status, the number of model builds and the best points.
llvm::Error printSummary(const SweepOutcome &outcome, db::Database &database,
                         llvm::raw_ostream &os);

} // namespace hilt
