// All that a report says, as data. Its size does not grow with the sweep's.
#pragma once

#include "db/queries/Comparison.h"
#include "db/report/Effects.h"
#include "db/report/Scatter.h"

namespace hilt::db::report {

/// The winner of one sweep in a trend.
struct Night {
  StoredSweep sweep;
  /// Not set if the sweep has none.
  std::optional<Mark> winner;
  /// Since the last winner before it.
  std::vector<ChangedInput> changes;
};

/// One workload, or the chip that several share.
struct Chapter {
  /// Empty for the chip.
  std::string workload;
  bool isChip = false;
  bool isOnChip = false;
  /// That of a workload on a chip is Goal::forWorkloadOfChip().
  Goal goal;
  /// A chip has none.
  std::map<Status, int64_t> counts;

  /// The best by the first objective; for a workload on a chip, what it runs on
  /// the best chip.
  std::optional<Mark> winner;
  /// The winner's trial. A chip has none.
  std::optional<TrialRecord> details;
  /// If the goal has several objectives, some of its front.
  std::vector<Mark> front;
  int64_t frontSize = 0;

  std::vector<Scatter> scatters;
  std::vector<Effect> effects;
  /// The latest sweeps of this name, up to and including this one.
  std::vector<Night> nights;
};

struct FailedTrial {
  StoredTrial trial;
  /// As WorkloadComparison::newFailures has it.
  bool isNew = false;
};

struct Findings {
  /// Not set if the report is of single runs.
  std::optional<StoredSweep> sweep;
  /// Set if the report is of no other.
  std::optional<std::string> workload;
  /// The chip first.
  std::vector<Chapter> chapters;

  /// With the sweep's baseline, if it has one.
  std::optional<Comparison> comparison;
  /// For each workload, the settings of WorkloadComparison::worst.
  std::map<std::string, llvm::json::Object> worstSettings;

  /// Some for each workload, the new ones first.
  std::vector<FailedTrial> failures;
  int64_t numFailures = 0;
};

/// Of the filter's sweep; or else of the latest that has its workload, or of
/// the single runs if there is none. A sweep or a workload that the database
/// lacks is Status::Invalid.
llvm::Expected<Findings> gatherFindings(Database &database,
                                        const SweepFilter &filter);

} // namespace hilt::db::report
