// How a suite is simulated and judged.
#pragma once

#include "harness/sim/Watch.h"
#include "harness/verdict/Tolerance.h"

#include "llvm/Support/raw_ostream.h"

#include "harness/sim/Model.h"
#include <functional>
#include <optional>
#include <string>

namespace hilt {

struct RunKey;

struct RunOptions {
  ModelKind getModelKind() const {
    if (exactTiles)
      return ModelKind::ExactTiles;
    return exact ? ModelKind::Exact : ModelKind::Strapped;
  }

  /// Simulates the flat mesh, elaborated at the configuration's own sizes.
  bool exact = false;
  /// Simulates tiles of those sizes one by one. Overrides `exact`.
  bool exactTiles = false;
  std::optional<uint64_t> stallSeed;
  /// For each data set. By default the limit follows from the work that the
  /// kernel does.
  std::optional<uint64_t> maxCycles;
  Tolerance tolerance;
  /// Receives out_<i>.npy and result_<i>.npy, right or wrong, unless empty.
  std::string outputFolder;
  /// Receives the progress of a model build, unless null.
  llvm::raw_ostream *progress = nullptr;
  /// Keeps each tile's counters besides their sums.
  bool perTile = false;
  /// As in SimulationOptions.
  unsigned threads = 1;
  /// Applies to the first data set that fails, or else to the last.
  Watch watch;
  /// Unless empty, the model counts its branches and writes them here.
  std::string profileFile;
  /// Unless null, is asked once the kernel is compiled whether the run's result
  /// is to be had elsewhere. If so, it ends with RunResult::wasSkipped.
  std::function<bool(const RunKey &)> isKnown;
};

} // namespace hilt
