// Where a sweep runs: the `executor` key and the [slurm] table of its file.
#pragma once

#include "llvm/Support/Error.h"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace hilt::slurm {

struct Options {
  /// Whether `executor` is "slurm".
  bool isChosen = false;

  /// What is empty is left to the cluster's defaults.
  std::string partition;
  std::string account;
  std::string memory;
  std::optional<std::chrono::milliseconds> timeLimit;
  std::vector<std::string> sbatchArguments;

  /// Pending or running.
  size_t maxTasks = 32;
  size_t trialsPerTask = 16;
  /// A folder that the nodes see too, in which each sweep gets one of its own.
  std::string spool;

  /// Between two calls of squeue.
  std::chrono::milliseconds pollInterval = std::chrono::seconds(10);
  /// Until a node's file is seen here. NFS caches a folder for up to a minute.
  std::chrono::milliseconds fileDelay = std::chrono::seconds(75);
  /// How long a sweep waits for a controller that is down or takes no jobs.
  std::chrono::milliseconds patience = std::chrono::minutes(30);
};

/// True for "slurm" and false for "local".
llvm::Expected<bool> parseExecutor(llvm::StringRef name);

/// Errors begin with file:line:column.
llvm::Expected<Options> readOptions(llvm::StringRef sweepPath);

} // namespace hilt::slurm
