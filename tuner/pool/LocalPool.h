// Runs the jobs of a sweep on worker processes of this host.
#pragma once

#include "tuner/Sweep.h"
#include "tuner/pool/TrialPool.h"

namespace hilt {

/// A job that takes longer than the sweep allows is killed. `hasTwin` is called
/// in this process, during wait().
std::unique_ptr<TrialPool> createLocalPool(Sweep &sweep, unsigned numWorkers,
                                           TwinOracle hasTwin);

} // namespace hilt
