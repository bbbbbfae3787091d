// Finds the trial whose parameters are the best known for a kernel.
#pragma once

#include "db/Database.h"

namespace hilt::db {

struct TunedQuery {
  std::string kernelHash;
  std::string inputsHash;
  /// Either finds the trials of a kernel that has changed since.
  std::string workload;
  std::string realPath;
  /// The function of that file, if one is named.
  std::string entry;
  /// If set, only trials on the target of this name compete.
  std::optional<std::string> target;
  /// Parameters whose values are decided, spelt as after `--set KEY=`.
  std::map<std::string, std::string> pinned;
};

/// What a trial has in common with a query; the first is the closest.
enum class Likeness { SameInputs, SameKernel, SameName };

struct TunedTrial {
  StoredTrial trial;
  Likeness likeness;
  /// What it is best in, and whether that is the goal of a shared chip.
  Goal goal;
  bool isChip = false;
};

/// Prefers, in this order: closer trials; those with all pinned values, or else
/// with the pinned hardware; the latest sweep, along with those that had
/// the same RTL and hilt, and any sweep to single runs.
/// Among these, the sweep's goal decides. If only trials beyond its limits have
/// the pinned values, all limits but that on the error are lifted.
llvm::Expected<std::optional<TunedTrial>> findTuned(Database &database,
                                                    const TunedQuery &query);

} // namespace hilt::db
