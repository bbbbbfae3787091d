// The options that several subcommands share.
#pragma once

#include "tuner/regression/Batch.h"
#include "tuner/regression/Plan.h"

#include <CLI/CLI.hpp>

namespace hilt {

/// The positional argument that names one kernel.
void addKernelPath(CLI::App &command, std::string &path);

/// Is given each value of an option. Its error is one of usage.
using ParseValue = std::function<llvm::Error(llvm::StringRef)>;
/// An option that takes one value each time it is given. CLI11's own numbers
/// would take "-1" as unsigned and "010" as octal.
CLI::Option *addOption(CLI::App &command, const std::string &name,
                       const std::string &typeName, const std::string &help,
                       ParseValue parse);

/// An option that takes a number of at least 0.
void addLimitOption(CLI::App &command, const std::string &name,
                    const std::string &help, std::optional<double> &limit);

/// One that takes a whole number, and one that takes a path.
void addCountOption(CLI::App &command, const std::string &name,
                    const std::string &help, uint64_t &count,
                    uint64_t least = 0);
void addCountOption(CLI::App &command, const std::string &name,
                    const std::string &help, std::optional<uint64_t> &count,
                    uint64_t least = 0);
void addPathOption(CLI::App &command, const std::string &name,
                   const std::string &typeName, const std::string &help,
                   std::string &path);

/// Refuses any database, and the files that SQLite keeps beside one. It must
/// come before a database is opened, since closing any handle of a file drops
/// the locks that the process has on it.
llvm::Error checkOutputFile(llvm::StringRef path);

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

/// Which machine for a kernel, and which values: adds --strict-fp, --in,
/// --seed and --quantize.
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
