// Runs a plan in parallel, each run shielded from the crash of another.
#pragma once

#include "harness/results/TestReport.h"
#include "tuner/regression/Batch.h"
#include "tuner/regression/Plan.h"

namespace hilt {

struct RegressionOptions {
  BatchOptions batch;
  /// Ends at the first failure, and leaves out the runs that have not ended.
  bool failFast = false;
  /// Records each run, unless null.
  db::Database *database = nullptr;
  /// Gets the results in the order of the plan, a case at a time.
  std::function<void(llvm::ArrayRef<CaseResult>)> report;
};

/// A run is skipped if its target lacks what the case needs, or if it is
/// infeasible and another run of its case is not.
llvm::Expected<std::vector<CaseResult>>
runRegression(llvm::ArrayRef<PlannedRun> plan,
              const RegressionOptions &options);

} // namespace hilt
