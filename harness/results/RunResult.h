// What one run of one workload on one configuration found.
#pragma once

#include "compiler/Driver/StreamInfo.h"
#include "compiler/Support/Status.h"
#include "harness/Version.h"
#include "harness/results/Bottleneck.h"
#include "harness/results/Costs.h"
#include "harness/results/RunKey.h"
#include "harness/sim/Counters.h"
#include "harness/verdict/Metrics.h"

#include "llvm/Support/JSON.h"

#include "compiler/Support/Text.h"
#include <optional>
#include <string>
#include <vector>

namespace hilt {

/// Wall-clock time by phase; 0 for a phase that did not run.
struct RunSeconds {
  double getTotal() const {
    return compile + reference + modelBuild + simulate;
  }

  double compile = 0;
  double reference = 0;
  /// Includes loading a model that the cache had.
  double modelBuild = 0;
  double simulate = 0;
};

/// What a result came from. A hash is empty if the run ended before needing it.
struct Provenance {
  std::string kernelHash;
  /// Covers the inputs, given or generated, and the expected outputs.
  std::string inputsHash;
  std::string rtlHash;
  std::string modelKey;
  std::string hiltVersion = getVersion().str();
  /// Tells apart any two different builds of hilt.
  std::string hiltBuild = getBuildId().str();
  /// Of the generated inputs.
  uint64_t seed = 0;
  std::optional<uint64_t> stallSeed;
  bool exact = false;
};

struct RunResult {
  /// Of a run that ended before it had a workload and a target.
  static RunResult createFailed(llvm::Error error);

  /// Consumes `error`, and takes the status and message from it.
  void setFailure(llvm::Error error);

  /// Leaves out those that it has, since every data set has much the same to
  /// say.
  void addRemarks(llvm::ArrayRef<std::string> more);

  Status status = Status::Pass;
  /// Empty for a pass. May have several lines.
  std::string message;
  std::string workload;
  std::string target;
  /// Every parameter, defaults included, once the settings could be read.
  llvm::json::Object params;

  /// How many data sets or samples the cycles, their bound and the counters are
  /// summed over.
  uint64_t dataSets = 1;
  /// Known if the program was simulated, to its end or not.
  std::optional<uint64_t> cycles;
  /// Known if the kernel compiled.
  std::optional<uint64_t> boundCycles;
  /// Summed over the tiles.
  Counters counters;
  /// Row by row. Empty unless RunOptions::perTile is set.
  std::vector<TileCounters> tiles;
  uint64_t activeTileCycles = 0;
  /// Known if the program was simulated.
  std::optional<Bottleneck> bottleneck;
  /// As describeActivity() gives it.
  llvm::json::Object activity;
  /// Each name once, with the most that any data set's program has for it.
  std::vector<StreamInfo> streams;
  /// Whether the outputs were held to the reference bit for bit. Known if they
  /// were judged.
  std::optional<bool> bitExact;
  /// Known if every data set gave outputs.
  std::optional<Metrics> metrics;
  /// Known with `params`.
  Costs costs;
  /// As hashHardware() gives it.
  std::string hardware;

  /// Known if RunOptions::isKnown was asked. RunKey::fifos is left out if a
  /// FIFO refused a push.
  RunKey runKey;
  /// If so, there was no need or no way to simulate, and the status says
  /// nothing of the design.
  bool wasSkipped = false;

  RunSeconds seconds;
  bool modelBuilt = false;
  std::vector<std::string> remarks;
  Provenance provenance;
};

/// Whether the RTL ran and failed: a mismatch, deadlock, timeout or trap.
bool isDesignFailure(Status status);

/// Whether anything went wrong. Parameters that cannot work do not count.
inline bool isFailure(Status status) {
  return status != Status::Pass && status != Status::Infeasible;
}

/// The object that `--json` prints; llvm::json::parse<RunResult> reads it back.
llvm::json::Value toJSON(const RunResult &result);
/// The same with the fields that only hilt needs, for another process of it.
llvm::json::Value toFullJSON(const RunResult &result);
bool fromJSON(const llvm::json::Value &value, RunResult &result,
              llvm::json::Path path);

} // namespace hilt
