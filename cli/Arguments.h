// The options that several subcommands share.
#pragma once

#include "cli/Options.h"
#include "tuner/regression/Batch.h"
#include "tuner/regression/Plan.h"

namespace hilt {

/// The positional argument that names one kernel.
void addKernelPath(CLI::App &command, std::string &path);

void addExactFlag(CLI::App &command, std::optional<bool> &exact);
/// -j, whose default it sets.
void addJobsOption(CLI::App &command, unsigned &numWorkers);
/// -j and --time-limit.
void addBatchOptions(CLI::App &command, BatchOptions &options);
/// --waves, --trace and the options that narrow them.
void addWatchOptions(CLI::App &command, Watch &watch);
/// --matrix, --seeds and --stall-seeds.
void addMatrixOptions(CLI::App &command, Matrix &matrix);

/// Which machine: --target and --set.
struct TargetArguments {
  /// `fallback` says, for --help, which target it is without --target.
  void addTo(CLI::App &command, const std::string &fallback);

  std::string getTarget(llvm::StringRef fallback) const;
  llvm::Expected<Config> createConfig(llvm::StringRef fallback) const;

  std::string target;
  std::vector<Setting> settings;
};

/// Which machine for a kernel, and which values: adds --strict-fp, --entry,
/// --in, --seed and --quantize.
struct KernelArguments : TargetArguments {
  void addTo(CLI::App &command);

  /// What the options decide of a run; and that, over what the case asks for.
  RunChoices getChoices() const;
  llvm::Expected<RunChoices> getChoices(llvm::StringRef path) const;

  /// All but the path and the seed.
  WorkloadOptions workload;
  /// All but the target and the settings.
  RunChoices choices;
};

/// All that `run` and `test` have in common.
struct RunArguments : KernelArguments {
  void addTo(CLI::App &command);

  /// Without its path and its choices.
  RunRequest getRequest() const {
    return {.workload = workload, .options = options};
  }
  /// None without --db.
  llvm::Expected<std::optional<db::Database>> openDatabase() const;

  RunOptions options{.threads = 0};
  std::string database;
  bool json = false;
};

} // namespace hilt
