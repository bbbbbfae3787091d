// The runs of a regression: cases times variants times a matrix.
#pragma once

#include "harness/cases/CaseOptions.h"
#include "tuner/records/Recording.h"

namespace hilt {

struct Matrix {
  struct Axis {
    std::string key;
    std::vector<std::string> values;
  };

  std::vector<Axis> axes;
  std::vector<uint64_t> seeds;
  std::vector<uint64_t> stallSeeds;
  /// Whether a case also runs as the variants of its hilt.toml.
  bool withVariants = true;
};

struct PlannedRun {
  RunRequest request;
  /// What sets it apart from the other runs of its case, as options.
  std::string variant;
  /// A `hilt run` that repeats it.
  std::string command;
  /// As in CaseOptions.
  std::vector<std::string> needs;
  /// Set if the case's hilt.toml cannot be read.
  std::optional<Failure> problem;
};

/// `base` for the case at `path`, with the choices in it.
RunRequest makeRequest(RunRequest base, llvm::StringRef path,
                       const RunChoices &choices);

/// The runs of one case are adjacent. The matrix overrides `given`, and that
/// the case's own choices.
llvm::Expected<std::vector<PlannedRun>>
planRuns(llvm::ArrayRef<std::string> paths, const RunRequest &base,
         const RunChoices &given, const Matrix &matrix);

} // namespace hilt
