// Reads one [[workload]] of a sweep file.
#pragma once

#include "tuner/Sweep.h"

namespace hilt {

/// Loads its kernel and its target. `chip` is the sweep's [chip], or null. The
/// keys of the goal are left to the caller.
llvm::Expected<SweepWorkload>
readWorkload(const toml::table &table, const toml::table *chip,
             const EvaluatorFactory &createEvaluator);

} // namespace hilt
