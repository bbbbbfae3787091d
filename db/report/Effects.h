// How an objective goes with each parameter that a sweep varied.
#pragma once

#include "db/queries/Winners.h"

namespace hilt::db::report {

/// The designs with one value of a parameter, or with a range of its values.
struct Level {
  std::string label;
  int64_t numPassed = 0;
  /// Neither passed nor infeasible.
  int64_t numFailed = 0;
  /// The least, the quartiles and the greatest; set if any passed.
  std::array<double, 5> quantiles{};
  /// The least within the goal's limits, or infinity.
  double best = std::numeric_limits<double>::infinity();

  double getMedian() const { return quantiles[2]; }
};

struct Effect {
  /// "target" if it is the target that varies.
  std::string parameter;
  /// At least two and at most a dozen, in the order of their values.
  std::vector<Level> levels;
  /// The greatest of their medians over the least.
  double ratio = 1;
};

/// For the goal's first objective over `designs`, whose first trials are of the
/// workload in the sweep, or of its single runs. The strongest comes first. A
/// chip has only its hardware for parameters.
llvm::Expected<std::vector<Effect>>
findEffects(Database &database, std::optional<SweepId> sweep,
            const std::string &workload, const Goal &goal,
            llvm::ArrayRef<Design> designs, bool isChip);

} // namespace hilt::db::report
