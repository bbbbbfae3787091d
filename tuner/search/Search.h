// The searches that make up a sweep: one for each workload, or one for a chip.
#pragma once

#include "tuner/Sweep.h"
#include "tuner/search/Strategy.h"

namespace hilt {

struct Search {
  /// Indices into the sweep's workloads.
  std::vector<size_t> workloads;
  std::unique_ptr<Strategy> strategy;
};

/// They refer to the workloads of `sweep`. A space without a point, or with too
/// many for its strategy and budget, is Status::Invalid.
llvm::Expected<std::vector<Search>> planSearches(Sweep &sweep);

/// Tells the strategies that learn what sweep `id` and those before it found.
llvm::Error recallTrials(const Sweep &sweep,
                         llvm::MutableArrayRef<Search> searches,
                         db::Database &database, db::SweepId id);

/// The sum of their budgets, if all have one.
std::optional<uint64_t> countTrials(llvm::ArrayRef<Search> searches);

/// "48 points", or "a guided search of 200 points".
std::string describePlan(const Sweep &sweep, llvm::ArrayRef<Search> searches);

} // namespace hilt
