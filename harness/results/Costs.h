// The area of a configuration, and the energy of a run on it.
#pragma once

#include "compiler/Target/Config.h"
#include "harness/sim/Counters.h"

#include <optional>

namespace hilt {

struct Costs {
  /// Of the whole mesh, in mm². Unknown if the target cannot say.
  std::optional<double> area;
  /// Of the run, in µJ.
  std::optional<double> energy;
  /// The parts of both, and how each was obtained.
  llvm::json::Object details;
};

/// Costs::area alone, which takes microseconds.
std::optional<double> estimateArea(const Config &config);

/// Without `cycles`, nothing was simulated and there is no energy.
Costs estimateCosts(const Config &config, std::optional<uint64_t> cycles,
                    const Counters &counters);

/// Equal for two targets that give the same costs.
llvm::json::Value describeCosts(const Target &target);

} // namespace hilt
