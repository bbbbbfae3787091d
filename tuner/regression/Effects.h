// Finds the parameters of a target that change nothing.
#pragma once

#include "tuner/regression/Regression.h"

namespace hilt {

struct Effect {
  enum class Finding { Some, None, Unknown };

  std::string parameter;
  Finding finding = Finding::Unknown;
  /// What changed with it, or what was tried.
  std::string evidence;
};

/// For each parameter that is bound to the RTL, and each that is the target's
/// own. It repeats the runs of `plan`, which gave `baseline`, with one
/// parameter changed until the status, the cycles or a counter differs. Checks
/// are not told of the change, so only the RTL can make the difference.
llvm::Expected<std::vector<Effect>>
findEffects(const Config &config, llvm::ArrayRef<PlannedRun> plan,
            llvm::ArrayRef<CaseResult> baseline, const BatchOptions &options);

} // namespace hilt
