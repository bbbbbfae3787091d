// Chooses the best trials: for one objective, for several, or for a chip.
#pragma once

#include "db/Database.h"

namespace hilt::db {

/// The trials that win a sweep under its own goals: for each workload the best,
/// or its Pareto front; with a shared chip, what each workload runs on the best
/// chip, or on each of the front. Each id is given once.
llvm::Expected<std::vector<TrialId>> findWinners(Database &database,
                                                 SweepId sweep);

} // namespace hilt::db
