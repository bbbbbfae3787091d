// Chooses the best trials: for one objective, for several, or for a chip.
#pragma once

#include "db/queries/Sweeps.h"

#include <set>

namespace hilt::db {

enum class Selection {
  /// The best by the first objective; the others break ties.
  Best,
  /// The Pareto front. If the goal is the sweep's and has one objective, that
  /// of cycles and area.
  Front,
  /// The front if the goal has several objectives, else the best.
  ByGoal,
};

/// Who competes, and for what. The goal is that of the sweep, but for what is
/// set here.
struct BestOptions {
  /// By default, for each workload: the latest sweep that has it, and the
  /// single runs since. Only trials with the kernel and the inputs of the
  /// latest among them compete.
  std::optional<SweepId> sweep;
  /// By default, all.
  std::optional<std::string> workload;
  /// Designs for each workload or chip. A front is always whole.
  unsigned count = 1;
  Selection selection = Selection::Best;
  std::vector<Objective> objectives;
  /// Each replaces the sweep's limit on its objective; infinity lifts it.
  std::map<Objective, double> limits;
  /// Whether the workloads of a sweep share one chip. Single runs then do not
  /// compete.
  std::optional<bool> chip;
};

/// One trial, or one chip.
struct Design {
  /// One for each of Standings::workloads.
  std::vector<TrialId> trials;
  /// That of a chip covers all of its workloads, even if fewer were asked for.
  Score score;
};

/// The outcome for one workload, or for the workloads of one chip.
struct Standings {
  std::vector<std::string> workloads;
  /// Not set if the workload has only single runs.
  std::optional<SweepId> sweep;
  Goal goal;
  bool isChip = false;
  bool isFront = false;
  /// The best first; a front is in the order of its first objective.
  std::vector<Design> designs;

  /// Whether a pass competed, or a chip with a pass of every workload.
  bool hasEntrants = false;
  /// What the goal needs and some passes do not record.
  std::set<Objective> unknown;
};

/// In the order of the workloads' names. Only a pass competes. A sweep or a
/// workload that the database lacks is Status::Invalid.
llvm::Expected<std::vector<Standings>>
findStandings(Database &database, const BestOptions &options);

/// The trials that win a sweep under its own goals: for each workload the best,
/// or its Pareto front; with a shared chip, what each workload runs on the best
/// chip, or on each of the front. Each id is given once.
llvm::Expected<std::vector<TrialId>> findWinners(Database &database,
                                                 SweepId sweep);

} // namespace hilt::db
