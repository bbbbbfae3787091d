// Runs a stored trial again, and sets the two results side by side.
#pragma once

#include "db/queries/ChangedInputs.h"
#include "tuner/records/Recording.h"

namespace hilt {

struct ReplayOptions {
  /// Where the kernel, the inputs and the target are now; empty if where they
  /// were.
  WorkloadOptions workload;
  std::string target;
  /// Takes the place of RunOptions::exact.
  std::optional<bool> exact;
  /// The model and the stall seed replace the trial's if they are set. The
  /// cycle limit and the tolerance are always the trial's.
  RunOptions run;
};

struct Replay {
  /// That of the run; but a mismatch if a pass took other cycles than it did
  /// before, and nothing has changed that would explain it.
  Status getVerdict() const;
  bool isAsStored() const;

  db::StoredTrial stored;
  /// Its remarks also say which parameters have come or gone.
  RunResult result;
  /// A `hilt run` that does the same.
  std::string command;
  /// Not so under other stalls, or if the trial has no cycles of such a run.
  bool comparesCycles = false;
  std::vector<db::ChangedInput> changes;
};

/// Always simulates, and only reads the database. A winner that its
/// confirmation refuted is run as that was.
llvm::Expected<Replay> replayTrial(db::Database &database, db::TrialId id,
                                   const ReplayOptions &options);

/// What follows the summary of the run.
void printReplay(const Replay &replay, llvm::raw_ostream &os);
/// The run's object, with a field `replay`.
llvm::json::Value toJSON(const Replay &replay);

} // namespace hilt
