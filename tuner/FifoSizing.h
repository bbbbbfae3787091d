// Finds the smallest depths of a kernel's streams, by runs on the RTL.
#pragma once

#include "compiler/Target/Config.h"
#include "harness/results/RunResult.h"

namespace hilt {

struct FifoSizing {
  /// A depth for each stream, and what a run with them took.
  struct Point {
    std::vector<int64_t> depths;
    uint64_t cycles = 0;
  };

  /// The settings that force `depths`.
  std::vector<Setting> getSettings(llvm::ArrayRef<int64_t> depths) const;

  std::vector<std::string> names;
  /// Of the run that the search began with.
  Point given;
  /// With one word less in any one stream, the RTL deadlocks.
  Point smallest;
  /// Within the slack of the run with more than enough room.
  Point fullRate;
  /// With the first.
  unsigned simulations = 1;
};

struct FifoSizingOptions {
  /// The fraction by which a run may be slower and still have the full rate.
  double slack = 0.01;
  /// Settings of the user. A stream whose own depth is among them keeps it.
  llvm::ArrayRef<Setting> settings;
};

/// `first` is a run that passed, and `rerun` repeats it with further settings.
/// A run that goes wrong in any other way than by deadlock is an error.
llvm::Expected<FifoSizing>
sizeFifos(const RunResult &first,
          llvm::function_ref<RunResult(llvm::ArrayRef<Setting>)> rerun,
          const FifoSizingOptions &options);

} // namespace hilt
