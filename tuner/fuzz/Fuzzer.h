// Runs generated cases, and saves a small one for each way in which they fail.
#pragma once

#include "tuner/regression/Regression.h"

namespace hilt {

struct FuzzOptions {
  uint64_t seed = 0;
  uint64_t count = 100;
  /// What is not left to chance.
  RunChoices given;
  uint64_t shrinkRuns = 300;
  std::string folder = "fuzz-failures";
  bool failFast = false;
  BatchOptions batch;
};

struct FuzzOutcome {
  uint64_t passed = 0;
  uint64_t failed = 0;
  /// One for each signature.
  std::vector<CaseResult> saved;
};

/// A case that is infeasible is drawn again, and does not count.
llvm::Expected<FuzzOutcome> fuzz(const FuzzOptions &options);

} // namespace hilt
