// The options that several subcommands share.
#pragma once

#include "harness/Runner.h"

#include <CLI/CLI.hpp>

namespace hilt {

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
