// Numbered jobs on a pool of workers.
#pragma once

#include "tuner/pool/WorkerPool.h"

namespace hilt {

struct BatchOptions {
  unsigned numWorkers = 1;
  /// Of the processor time of each job, without the tools that build its model.
  std::optional<std::chrono::seconds> timeLimit;
  /// Receives the progress of model builds.
  llvm::raw_ostream *log = &llvm::errs();
};

struct FinishedJob {
  size_t number;
  std::chrono::system_clock::time_point startedAt;
  /// A crash is Status::Error, and running out of time Status::Timeout.
  RunResult result;
};

/// Starts the jobs below `count` in order, and hands each to `finish` as it
/// ends, until that returns false. `work` runs in a worker.
llvm::Error
runBatch(size_t count, const BatchOptions &options,
         std::function<RunResult(size_t number, llvm::raw_ostream &log)> work,
         llvm::function_ref<bool(FinishedJob)> finish);

} // namespace hilt
