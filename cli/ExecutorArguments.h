// The options of `hilt tune` that say where its trials run.
#pragma once

#include "tuner/schedule/Scheduler.h"

#include <CLI/CLI.hpp>

namespace hilt {

class ExecutorArguments {
public:
  /// Adds --executor, --partition, --spool and -j.
  void addTo(CLI::App &command);

  /// What the sweep's file asks for, and the command line over that.
  llvm::Expected<ScheduleOptions> getOptions(const Sweep &sweep,
                                             llvm::StringRef sweepPath,
                                             llvm::StringRef database) const;

private:
  std::optional<bool> usesSlurm;
  std::string partition;
  std::string spool;
  unsigned numJobs = 1;
  const CLI::Option *jobsOption = nullptr;
};

} // namespace hilt
