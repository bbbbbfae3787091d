// Sets two sweeps side by side.
#pragma once

#include "db/queries/ChangedInputs.h"
#include "db/queries/Sweeps.h"

namespace hilt::db {

/// In percent. Cycles are exact, so this only lets through what is too small to
/// matter.
constexpr double DefaultThreshold = 1;

struct Outcome {
  TrialId id = 0;
  Status status = Status::Pass;
  /// Only of a pass.
  int64_t cycles = 0;
};

/// The trials of one workload, target and settings in both sweeps.
struct Pair {
  /// The change in cycles, in percent; more is slower. Both must have passed.
  double getChange() const;

  Outcome before;
  Outcome after;
};

/// A trial that ended in Status::Error says nothing of the design, and is left
/// out.
struct WorkloadComparison {
  /// A point fails anew, or is slower by more than `threshold` percent.
  bool hasRegressed(double threshold) const;
  /// "failing", "slower", "unpaired", "faster" or "ok".
  llvm::StringRef getVerdict(double threshold) const;

  std::string workload;

  /// The fastest pass of each sweep, paired or not.
  std::optional<Outcome> bestBefore;
  std::optional<Outcome> bestAfter;

  int64_t numPaired = 0;
  int64_t numOnlyBefore = 0;
  int64_t numOnlyAfter = 0;
  /// In the later sweep.
  int64_t numErrors = 0;

  /// Of the points that passed in both: the fastest of each sweep, which need
  /// not be one point, and the point that lost most or gained least.
  std::optional<Pair> pairedBest;
  std::optional<Pair> worst;

  /// Points that passed and no longer do, or that were infeasible and now
  /// fail. A point that was not tried before, and so has no `before`, counts
  /// only if no point of the workload had its status then: a search that visits
  /// other points each night would else report one old fault every night.
  struct Failure {
    std::optional<Outcome> before;
    Outcome after;
  };
  std::vector<Failure> newFailures;
  std::vector<Pair> fixed;

  std::vector<ChangedInput> changes;
};

struct Comparison {
  /// The names of the workloads that have regressed.
  std::vector<std::string> getRegressed(double threshold) const;
  bool hasRegressed(double threshold) const {
    return !getRegressed(threshold).empty();
  }
  bool hasPairs() const;

  StoredSweep before;
  StoredSweep after;
  /// Those of either sweep, by name.
  std::vector<WorkloadComparison> workloads;
};

/// The sweeps may be in two databases. An id that its database lacks is
/// Status::Invalid.
llvm::Expected<Comparison> compareSweeps(Database &beforeDatabase,
                                         SweepId before,
                                         Database &afterDatabase,
                                         SweepId after);

/// The last sweep of the same name that started before `sweep`. One that is
/// unfinished, or has nothing but errors for a workload, is a last resort.
llvm::Expected<std::optional<SweepId>> findBaseline(Database &database,
                                                    const StoredSweep &sweep);

/// Nothing if the sweep has no baseline.
llvm::Expected<std::optional<Comparison>>
compareWithBaseline(Database &database, const StoredSweep &sweep);

/// Which sweeps to compare. The later is by default the latest, of `name` or of
/// the earlier one's name; the earlier is by default its baseline, or in
/// another database the latest of the same name.
struct SweepChoice {
  std::optional<SweepId> before;
  std::optional<SweepId> after;
  std::optional<std::string> name;
};

/// If no two sweeps fit, that is Status::Invalid.
llvm::Expected<Comparison> compareSweeps(Database &beforeDatabase,
                                         Database &afterDatabase,
                                         SweepChoice choice);

/// From `before` to `after`, in percent.
double getChange(double before, double after);

} // namespace hilt::db
