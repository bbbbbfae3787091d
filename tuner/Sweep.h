// A sweep, read from its file and checked. docs/sweeps.md gives the format.
#pragma once

#include "tuner/Evaluator.h"
#include "tuner/Space.h"
#include "tuner/SweepOptions.h"
#include "tuner/records/Recording.h"

namespace hilt {

struct SweepWorkload {
  std::string name;
  /// Of its [[workload]], as "file:line:column".
  std::string location;
  /// What all of its trials ask for: everything but the settings.
  RunRequest request;
  /// As it was when the sweep was loaded.
  Provenance provenance;
  Space space;
  std::unique_ptr<Evaluator> evaluator;
  /// Covers all that its trials have in common; see tuner/Keys.h.
  std::string commonKey = {};
};

struct Sweep {
  /// Loads the workloads and targets too, so that whatever is wrong with them
  /// shows before any trial runs. Errors begin with file:line:column.
  static llvm::Expected<Sweep> load(llvm::StringRef path,
                                    const EvaluatorFactory &createEvaluator,
                                    const SweepOverrides &overrides = {});

  db::SweepRecord record;
  SweepOptions options;
  std::vector<SweepWorkload> workloads;
  /// By Provenance::rtlHash, as hashRtlFiles() gives them.
  std::map<std::string, llvm::json::Object> rtlFiles;
};

} // namespace hilt
