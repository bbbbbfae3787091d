// The options that several subcommands share.
#pragma once

#include "harness/Runner.h"

#include <CLI/CLI.hpp>

namespace hilt {

/// The positional argument that names one kernel.
void addKernelPath(CLI::App &command, std::string &path);

/// An option that takes a number of at least 0.
void addLimitOption(CLI::App &command, const std::string &name,
                    const std::string &help, std::optional<double> &limit);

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

  WorkloadOptions getWorkload(llvm::StringRef path) const;

  /// All but the path.
  WorkloadOptions workload;
};

/// All that `run` and `test` have in common.
struct RunArguments : KernelArguments {
  void addTo(CLI::App &command);

  RunOptions options;
  std::string database;
  bool json = false;
};

} // namespace hilt
