// What one task of a job array does on its node.
#pragma once

#include "tuner/Evaluator.h"

namespace hilt::slurm {

struct TaskRequest {
  std::string sweepPath;
  /// The sweep's own folder.
  std::string spool;
  std::string batch;
  uint64_t index = 0;
  /// The name of the node.
  std::string host;
  /// If so, the task ends, and the job under way gets no result.
  std::function<bool()> isInterrupted = [] { return false; };
};

/// Runs the task's jobs in turn, and leaves their results in the spool.
/// Whatever keeps a job from running is its result; it is an error only that
/// the spool cannot be used.
llvm::Error runTask(const TaskRequest &request,
                    const EvaluatorFactory &createEvaluator,
                    llvm::raw_ostream &log);

} // namespace hilt::slurm
