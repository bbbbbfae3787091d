// What a trial's counters say about which parameters hold it back.
#pragma once

#include "db/Trial.h"

namespace hilt {

/// About the share of the trial's time that goes to what `parameter` provides:
/// by how many percent the cycles would fall if it rose by one percent. It is
/// negative for a latency, and 0 where the counters have no say.
double getPressure(const db::TrialRecord &trial, llvm::StringRef parameter);

} // namespace hilt
