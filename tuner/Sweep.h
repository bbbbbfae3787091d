// A sweep, read from its file and checked. docs/sweeps.md gives the format.
#pragma once

#include "tuner/Evaluator.h"
#include "tuner/Recording.h"
#include "tuner/Strategy.h"

namespace hilt {

struct SweepWorkload {
  std::string name;
  /// What all of its trials ask for: everything but the settings.
  RunRequest request;
  /// As it was when the sweep was loaded.
  Provenance provenance;
  Space space;
  std::unique_ptr<Evaluator> evaluator;
  std::unique_ptr<Strategy> strategy;
};

struct Sweep {
  /// Loads the workloads and targets too, so that whatever is wrong with them
  /// shows before any trial runs. Errors begin with file:line:column.
  static llvm::Expected<Sweep> load(llvm::StringRef path,
                                    const EvaluatorFactory &createEvaluator);

  db::SweepRecord record;
  std::vector<SweepWorkload> workloads;
};

} // namespace hilt
