// What `hilt tune` says when a sweep has ended.
#pragma once

#include "tuner/schedule/Scheduler.h"

namespace hilt {

/// The counts by status, the number of model builds and the winners.
llvm::Error printSummary(const SweepOutcome &outcome, db::Database &database,
                         llvm::raw_ostream &os);

} // namespace hilt
